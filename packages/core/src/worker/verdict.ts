import { inspect } from "node:util";
import type { Failure, Outcome } from "../backend/backend.js";
import type { Claim, ClaimRef } from "../backend/job.js";
import { type AbortCode, AbortedError } from "../errors.js";
import type { ParsedJob } from "../job/define.js";
import { backoffDelay, maxAttemptsOf } from "../policy/defaults.js";
import { duration, parse } from "../support/input.js";
import type { Completion } from "./task.js";

/** How a worker ends a claim: with an outcome, or by giving the job back. */
export type Verdict = Outcome | (ClaimRef & { kind: "release" });

export const release = ({ id, token }: ClaimRef): Verdict => ({ id, token, kind: "release" });

class Completed {
  readonly kind = "complete";

  constructor(
    readonly id: string,
    readonly token: string,
  ) {}
}

export const complete = ({ id, token }: ClaimRef, completion: Completion): Outcome =>
  Object.assign(new Completed(id, token), completion);

function storable(text: string, length: number): string {
  const cut = text.length > length ? `${text.slice(0, length)}…` : text;
  return cut.toWellFormed().replaceAll("\0", "\uFFFD");
}

/** Handlers throw anything: vast messages, cycles, objects whose getters throw. */
export function describeFailure(thrown: unknown): Failure {
  try {
    const { name, message, stack, cause } = Object(thrown) as Partial<Error>;
    if (typeof message !== "string") {
      const text = typeof thrown === "string" ? thrown : inspect(thrown, { maxStringLength: 2000 });
      return { name: "Error", message: storable(text, 2000) };
    }
    const causes = cause instanceof Error ? `\nCaused by: ${cause.stack?.slice(0, 4000)}` : "";
    return {
      name: storable(String(name ?? "Error"), 100),
      message: storable(message, 2000),
      stack: typeof stack === "string" ? storable(stack.slice(0, 6000) + causes, 8000) : undefined,
    };
  } catch {
    return { name: "Error", message: "The handler threw a value that cannot be read" };
  }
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
  const backoff = claim.settings.backoff ?? spec.backoff;
  if (typeof backoff !== "function") return { id, token, kind: "retry", error, delay: backoffDelay(backoff, attempt) };
  try {
    return { id, token, kind: "retry", error, delay: parse(duration, backoff(attempt, thrown), "backoff") };
  } catch (problem) {
    onError(problem);
    return { id, token, kind: "retry", error, delay: backoffDelay(undefined, attempt) };
  }
}

/** By its code, since the handler may have got the class from another copy of this package. */
function isPermanent(thrown: unknown): boolean {
  try {
    return (thrown as { code?: unknown } | null)?.code === "permanent" && thrown instanceof Error;
  } catch {
    return false;
  }
}

export function aborted(claim: Claim, spec: ParsedJob, code: AbortCode, onError: (error: unknown) => void): Verdict {
  const { id, token } = claim;
  if (code === "timeout") return failedAttempt(claim, spec, new AbortedError(code), onError);
  if (code === "cancelled") return { id, token, kind: "cancel" };
  // It counts as a crash, or a job that blocks the event loop past the lease would be run for ever.
  return code === "claim_lost" ? { id, token, kind: "crash" } : release(claim);
}
