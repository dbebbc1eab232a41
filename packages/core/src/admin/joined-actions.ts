// Operators' actions that are part of a caller's transaction. Nothing here waits before the backend is called, unless
// a schema is asynchronous. A synchronous transaction would be over by then.
import type { Backend } from "../backend/backend.js";
import type { JobQuery } from "../backend/inspection.js";
import type { Stage } from "../backend/job.js";
import type { Operations } from "../backend/operations.js";
import { ConflictError, ValidationError } from "../errors.js";
import { editObstacle } from "../policy/administration.js";
import { requireFeature } from "../runtime/features.js";
import type { Runtime } from "../runtime/runtime.js";
import { type Flow, wait } from "../support/flow.js";
import { actionSelectionOf, type JobFilter } from "./filter.js";
import { editFor, type JobChanges, noSuchJob } from "./job-update.js";

export function operationsOf(backend: Backend): Operations {
  requireFeature(backend, "transact");
  requireFeature(backend, "operations");
  return backend.operations;
}

export function joinedQueryOf(filter: JobFilter, stages: Stage[]): JobQuery {
  const { query, sought } = actionSelectionOf(filter, stages);
  if (!sought) return query;
  throw new ValidationError(
    filter.payload === undefined ? "filter.text" : "filter.payload",
    "is a search, which cannot run in a transaction. Give the ids of the jobs, or tx: false",
  );
}

export function* updateIn(runtime: Runtime, tx: object, id: string, changes: JobChanges, spec: unknown): Flow<void> {
  const operations = operationsOf(runtime.backend);
  function* find() {
    const job = yield* wait(operations.find(id, tx));
    if (job) return job;
    throw noSuchJob(id);
  }
  const edit = yield* editFor(runtime, yield* find(), changes, spec);
  if (yield* wait(operations.edit(id, edit, tx))) return;
  throw new ConflictError(`Job ${id} ${editObstacle(yield* find(), edit) ?? "changed while it was being updated"}`);
}
