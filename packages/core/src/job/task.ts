import type { Claim } from "../backend/job.js";
import type { Sequel } from "../backend/pipelines.js";
import type { Awaitable } from "../support/flow.js";
import { decode, encodeResult } from "../support/json.js";
import type { JobContext } from "./context.js";
import type { ParsedJob } from "./define.js";
import { validatePayload } from "./prepare.js";

export interface Completion {
  keep?: number | true;
  result?: string;
  sequel?: Sequel;
}

export const callIsolated = Symbol("callIsolated");

/** A handler's `ctx`, with what only a task may use. */
export interface TaskContext extends JobContext {
  /** `expands`: the result is the elements of an expand, whose number has no limit. */
  [callIsolated](payload: unknown, expands?: boolean): unknown;
}

/** How to run a claimed job. */
export interface Task {
  spec: ParsedJob;
  /** It is a pipeline's own work, which middleware and listeners do not see. */
  hidden?: boolean;
  /** Present if this worker cannot run the job. Says what to do instead, and the job's start is not recorded. */
  decline?(): Promise<{ snooze: number } | { error: Error }>;
  payload(claim: Claim): Awaitable<unknown>;
  run(payload: unknown, context: TaskContext): unknown;
  /** What to store for a result. Throws if the result cannot be stored. */
  completion(claim: Claim, result: unknown): Awaitable<Completion>;
}

const unkept: Completion = {};

export function plainTask(spec: ParsedJob, maxBytes: number) {
  return {
    spec,
    payload: (claim) => validatePayload(spec, decode(claim.payload)),
    run: (payload, context) => (spec.isolate ? context[callIsolated](payload) : spec.run?.(payload, context)),
    completion({ settings }, result): Completion {
      const keep = settings.keepCompleted;
      return keep === undefined && !settings.caller ? unkept : { keep, result: encodeResult(result, maxBytes) };
    },
  } satisfies Task;
}
