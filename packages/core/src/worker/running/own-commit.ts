// For jobs whose completion commits with their handler's writes, and not through the settler.
import type { Outcome } from "../../backend/backend.js";
import { AbortedError, PermanentError, ValidationError } from "../../errors.js";
import { type Awaitable, type Flow, wait } from "../../support/flow.js";
import { poll } from "../../support/time.js";
import type { HeldClaim } from "../held-claim.js";
import { endCommittedLog } from "../logging/job-log.js";
import { announce } from "../settling/announce.js";
import type { Report } from "../settling/ending.js";
import { complete } from "../settling/verdict.js";
import type { Execution } from "./execution.js";
import type { ProgressWriter } from "./progress.js";

/** The run of a single job. */
export interface SingleExecution extends Execution {
  readonly held: HeldClaim;
  /** The lease's term when it got its slot. */
  readonly term: number;
  readonly progressWriter: ProgressWriter | undefined;
  withProgress(outcome: Outcome): Outcome;
  /** Rejects if the handler is abandoned first, so that a backend ends the transaction that waits for this. */
  unlessAbandoned<T>(work: Awaitable<T>): T | Promise<T>;
}

export const abortedError = ({ abortCode }: SingleExecution) => new AbortedError(abortCode ?? "claim_lost");

/** Whether a backend has found that the handler's writes were committed without the job, so that a retry would repeat them. */
export const committedEarly = (error: unknown) => error instanceof PermanentError && error.code === "committed_early";

/** Throws if the job must no longer be completed. */
export function checkWanted(execution: SingleExecution): void {
  if (execution.cutShort || execution.held.execution !== execution) throw abortedError(execution);
}

/** While the lease has held, no one else can have ended the claim: if it is gone, the handler's transaction did. */
export async function wasCommitted(execution: SingleExecution): Promise<boolean> {
  const { held } = execution;
  const { backend, events, id, lease } = execution.worker;
  const undisturbed = () => lease.holds() && lease.term === execution.term && held.execution === execution;
  const ask = async () => {
    if (!undisturbed()) return false;
    try {
      // A write, because unlike a read it waits for a transaction that is still open.
      const [token] = await backend.transferLock([held.claim], id);
      return token === null && undisturbed();
    } catch (error) {
      events.report(error, "Could not learn whether a job's transaction was committed");
      return null;
    }
  };
  return (await poll(ask)) === true;
}

export function announceCommitted(execution: SingleExecution, report: Report, outcome: Outcome): void {
  const { held, worker } = execution;
  held.execution = undefined;
  worker.scope.runInAsyncScope(() => {
    endCommittedLog(worker, held, outcome);
    worker.onStored([held]);
    announce(worker, execution.endingOf(report), held.claim, outcome);
  });
}

/** A result that cannot be stored fails the job for good: another attempt would repeat the handler's work to the same end. */
export function* completionOf(execution: SingleExecution, result: unknown): Flow<Outcome> {
  const { claim } = execution.held;
  try {
    return execution.withProgress(complete(claim, yield* wait(execution.task.completion(claim, result))));
  } catch (cause) {
    throw cause instanceof ValidationError ? new PermanentError(cause.message, { cause }) : cause;
  }
}
