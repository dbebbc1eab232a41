// A job that has steps does not end at once when it is cancelled, expires or crashes out, nor when it fails with a step
// to undo. It unwinds: its children are cancelled, it runs again for its `catch`, `finally` and undos, and then it ends.
import type { Failure } from "../backend/backend.js";
import type { Job, Journal, Unwinding } from "../backend/job.js";
import { isClaimed, moved, requeued } from "./stages.js";

/** The steps of an unwinding have a round of their own, so that the cancel of the job's children spares theirs. */
export const roundOf = (journal: Journal | undefined) => (journal?.round ?? 0) + (journal?.unwinding ? 1 : 0);

const cancelled: Failure = { name: "AbortedError", message: "The job was cancelled", code: "cancelled" };

/** What the handler's open waits and next steps throw, and what the job then fails with. */
export function errorOfUnwinding(journal: Journal | undefined): Failure {
  const error = journal?.unwinding?.error;
  return error ? JSON.parse(error) : cancelled;
}

export const withJournal = (job: Job, fields: Partial<Journal>): Job => ({
  ...job,
  settings: { ...job.settings, journal: { ...(job.settings.journal as Journal), ...fields } },
});

/** The job once it is due to run for its unwinding. One that has begun keeps its first cause. */
export function unwinding(job: Job, cause: Unwinding["cause"], error: Failure | undefined, now: number): Job {
  const { attempts, crashes, expiresAt } = job;
  const begun = job.settings.journal?.unwinding ?? {
    cause,
    error: JSON.stringify(error),
    had: { attempts, crashes, expiresAt },
  };
  const marked = withJournal(job, { unwinding: { ...begun, ...(cause === "failed" && { sealed: true }) } });
  const fields = { attempts: 0, crashes: 0, interruptions: 0, expiresAt: null, cancelling: false };
  const runAt = Math.min(job.runAt, now);
  return requeued(isClaimed(job.stage) ? marked : moved(marked, "held"), now, { ...fields, runAt });
}

/**
 * The job as it is to be stored when it fails or is cancelled. `unwound`: every undo has succeeded. If one is left, the
 * job keeps its unwinding, so that a retry by hand goes on with that and never forward.
 */
export function atItsEnd(job: Job, unwound: boolean): Job {
  const { journal } = job.settings;
  if (!journal) return job;
  const { attempts, crashes, expiresAt } = job;
  const { cause = "cancelled", error, had = { attempts, crashes, expiresAt } } = journal.unwinding ?? {};
  // An unwinding may also end before its first undo, as when a schema refuses the payload.
  const cutShort = journal.undo === "possible" && journal.unwinding && !unwound && !journal.forced;
  const undo = cutShort ? "begun" : journal.undo === "begun" && unwound ? "done" : journal.undo;
  const unwinding = undo === "begun" ? { cause, error, had, sealed: true as const } : undefined;
  return { ...withJournal(job, { undo, unwinding, forced: undefined, misfits: undefined }), ...had };
}

/** Some of its steps were undone, or may have been, and others were not. */
export const owesUndo = (job: Pick<Job, "settings">) => job.settings.journal?.undo === "begun";

export const isUndone = (job: Pick<Job, "settings">) => job.settings.journal?.undo === "done";
