import type { Awaitable } from "../support/flow.js";
import type { Action, JobEdit } from "./backend.js";
import type { JobQuery } from "./inspection.js";
import type { StoredJob } from "./job.js";

/**
 * Operators' actions in a caller's transaction. Each is all or nothing, sees that transaction's own writes, and is
 * synchronous if the transaction is. It must keep no lock that a worker waits for, such as that of a claimed job. It
 * throws `ConflictError` if another transaction keeps one of its rows.
 */
export interface Operations {
  find(id: string, tx: unknown): Awaitable<StoredJob | undefined>;
  /** As `Backend.administer`, but the cancel of a claimed job is left to admission. */
  administer(query: JobQuery, action: Action, tx: unknown): Awaitable<number>;
  /** As `Backend.retry`. */
  retry(query: JobQuery, afresh: boolean, tx: unknown): Awaitable<number>;
  edit(id: string, edit: JobEdit, tx: unknown): Awaitable<boolean>;
  /** As `PipelineStore.cancel`, and it cancels the pipeline's jobs too. */
  cancelPipeline(id: string, tx: unknown): Awaitable<boolean>;
  revivePipeline(id: string, tx: unknown): Awaitable<boolean>;
}
