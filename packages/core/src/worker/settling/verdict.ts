import type { Outcome, Verdict } from "../../backend/backend.js";
import type { Claim, ClaimRef, JobSettings } from "../../backend/job.js";
import { type AbortCode, AbortedError } from "../../errors.js";
import type { ParsedJob } from "../../job/define.js";
import { describeFailure, isPermanent } from "../../job/failure.js";
import type { Completion } from "../../job/task.js";
import { backoffDelay, maxAttemptsOf } from "../../policy/defaults.js";
import { needsPolicy } from "../../policy/new-row.js";
import { synchronous } from "../../support/callbacks.js";
import { duration, parse } from "../../support/input.js";
import type { Ending } from "./ending.js";

export type { Verdict };

export const release = ({ id, token }: ClaimRef): Verdict => ({ id, token, kind: "release" });

class Completed {
  readonly kind = "complete";

  constructor(
    readonly id: string,
    readonly token: string,
  ) {}
}

export function complete({ id, token, settings }: Claim, completion: Completion): Outcome {
  const outcome: Outcome = Object.assign(new Completed(id, token), completion);
  if (needsPolicy(settings)) outcome.needsPolicy = true;
  return outcome;
}

/** What was stored with the job comes first; the worker's definition fills in for a producer that lacked it. */
export const maxAttemptsFor = (claim: Claim, spec: ParsedJob) =>
  maxAttemptsOf({ maxAttempts: claim.settings.maxAttempts ?? spec.maxAttempts });

export const failed = ({ id, token }: ClaimRef, thrown: unknown): Verdict => ({
  id,
  token,
  kind: "fail",
  error: describeFailure(thrown),
});

/** Adds to a failure what the job's steps, and the worker's definition of the job, want done about it. */
export function withConsequences(verdict: Verdict, claim: Claim, ending: Ending | undefined): Verdict {
  if (verdict.kind !== "fail" || !ending) return verdict;
  const { journal } = claim.settings;
  if (journal?.undo && !journal.unwinding?.sealed) return { ...verdict, kind: "unwind" };
  const { deadLetter, onPermanentFailure } = ending.task.spec;
  return { ...verdict, deadLetter, notice: onPermanentFailure && true };
}

export function failedAttempt(
  claim: Claim,
  spec: ParsedJob,
  thrown: unknown,
  onError: (error: unknown) => void,
): Verdict {
  const attempt = claim.attempts + 1;
  const error = describeFailure(thrown);
  const { id, token } = claim;
  if (isPermanent(thrown) || attempt >= maxAttemptsFor(claim, spec)) return { id, token, kind: "fail", error };
  return {
    id,
    token,
    kind: "retry",
    error,
    delay: delayAfter(claim.settings.backoff ?? spec.backoff, attempt, thrown, onError),
  };
}

/** How long to wait once `attempt` has failed. */
export function delayAfter(
  backoff: ParsedJob["backoff"] | JobSettings["backoff"],
  attempt: number,
  thrown: unknown,
  onError: (error: unknown) => void,
): number {
  if (typeof backoff !== "function") return backoffDelay(backoff, attempt);
  try {
    return parse(duration, synchronous("backoff", backoff(attempt, thrown)), "backoff");
  } catch (problem) {
    onError(problem);
    return backoffDelay(undefined, attempt);
  }
}

export function aborted(claim: Claim, spec: ParsedJob, code: AbortCode, onError: (error: unknown) => void): Verdict {
  const { id, token } = claim;
  if (code === "timeout") return failedAttempt(claim, spec, new AbortedError(code), onError);
  if (code === "cancelled") return { id, token, kind: "cancel" };
  if (code === "stopping") return { id, token, kind: "interrupt" };
  // It counts as a crash, or a job that blocks the event loop past the lease would be run for ever.
  return code === "claim_lost" ? { id, token, kind: "crash" } : release(claim);
}
