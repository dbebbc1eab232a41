import type { Claim } from "../backend/job.js";
import type { Sequel } from "../backend/optional.js";
import type { JobContext } from "../job/context.js";
import type { ParsedJob } from "../job/define.js";
import { validatePayload } from "../job/prepare.js";
import type { Awaitable, Flow } from "../support/flow.js";
import { decode, encode } from "../support/json.js";

export interface Completion {
  keep?: number | true;
  result?: string;
  sequel?: Sequel;
}

/** How to run a claimed job. */
export interface Task {
  spec: ParsedJob;
  /** It is a pipeline's own work, which middleware and listeners do not see. */
  hidden?: boolean;
  payload(claim: Claim): Awaitable<unknown>;
  run(payload: unknown, context: JobContext): unknown;
  /** What to store for a result. Throws if the result cannot be stored. */
  completion(claim: Claim, result: unknown): Flow<Completion>;
}

export function plainTask(spec: ParsedJob, maxBytes: number): Task {
  return {
    spec,
    payload: (claim) => validatePayload(spec, decode(claim.payload)),
    run: (payload, context) => spec.run?.(payload, context),
    // biome-ignore lint/correctness/useYield: only a pipeline's completions have anything to wait for
    *completion({ settings }, result) {
      const keep = settings.keepCompleted;
      return keep === undefined ? {} : { keep, result: encode(result, "result", maxBytes) };
    },
  };
}
