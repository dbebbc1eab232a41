import type { AttemptError, Job, JobNote } from "../backend/job.js";
import { readFailure } from "../job/failure.js";
import { errorsOf, isNote } from "../policy/history.js";
import { failureCodes } from "../policy/transitions.js";
import { hasUndoLeft } from "../policy/undos-left.js";
import { isUndone } from "../policy/unwinding.js";

/** One thing that happened to a job. */
export interface HistoryEntry {
  /**
   * `failed` and `completed` are attempts. `crashed`: its worker, thread or process was lost while it ran.
   * `interrupted`: its worker was lost, and it is not known to have begun; or it used up `maxInterruptions`.
   * `cancelled`: a run was cancelled.
   * `refused`: its row in the inbox was bad, or it could never have started. `retried`, `unheld` and `updated` were done by hand.
   * `undone` and `undoLeft`: it ended with all its undos done, or not.
   */
  kind: JobNote["kind"] | "failed" | "expired" | "refused" | "undone" | "undoLeft";
  at: Date;
  /** The attempt that was under way, if one was. */
  attempt: number | null;
  workerId: string | null;
  /** One line that says what happened, and what that did to the counts. */
  summary: string;
  error: Pick<AttemptError, "name" | "message" | "code" | "stack" | "fields" | "step"> | null;
}

const outsideAttempts = {
  ExpiredError: ["expired", "Expired"],
  CrashedError: ["crashed", "Crashed once too often, and failed for good"],
  InterruptedError: ["interrupted", "Its worker stopped before it could end once too often, and it failed for good"],
  DeadlockError: ["refused", "It was in a cycle of jobs that wait for each other"],
  InboxError: ["refused", "Its row in the inbox was refused"],
} as const;

const isUndoError = (error?: Pick<AttemptError, "name" | "code">) =>
  error?.name === "UndoError" && error.code === "undo_failed";

function fromError({ at, attempt, workerId, ...error }: AttemptError): HistoryEntry {
  const name = error.name as keyof typeof failureCodes;
  // A handler may throw an error of the same name. The first release stored neither a code nor a stack with its own.
  const isOurs = Object.hasOwn(failureCodes, name) && !error.stack;
  const [kind, summary] = isOurs
    ? outsideAttempts[name]
    : isUndoError(error)
      ? (["undoLeft", "An undo failed for good"] as const)
      : (["failed", `Attempt ${attempt} failed`] as const);
  const ran = kind === "failed" || kind === "crashed";
  return {
    kind,
    at: new Date(at),
    attempt: ran ? attempt : null,
    workerId: workerId ?? null,
    summary,
    error: readFailure(error),
  };
}

const summaries: Record<JobNote["kind"], (note: JobNote) => string> = {
  completed: ({ attempt }) => `Attempt ${attempt} completed`,
  crashed: ({ detail = "Its worker was lost" }) => `Crashed, which uses no attempt. ${detail}`,
  interrupted: () => "Its worker was lost, perhaps before the job began. That counts as no attempt or crash",
  cancelled: () => "Cancelled while it ran, which uses no attempt",
  retried: () => "Retried by hand. Attempts and crashes count from zero again",
  unheld: () => "Unheld. Attempts and crashes count from zero again",
  updated: ({ detail }) => `Updated by hand: ${detail}`,
};

const fromNote = (note: JobNote): HistoryEntry => ({
  kind: note.kind,
  at: new Date(note.at),
  attempt: note.attempt ?? null,
  workerId: note.workerId ?? null,
  summary: summaries[note.kind](note),
  error: null,
});

function endOfUnwinding(job: Job): HistoryEntry[] {
  const end = { at: new Date(job.finishedAt ?? 0), attempt: null, workerId: null, error: null };
  if (isUndone(job))
    return [{ ...end, kind: "undone", summary: `Its steps were undone, and it ended as ${job.stage}` }];
  if (!hasUndoLeft(job) || job.stage === "failed") return [];
  return [{ ...end, kind: "undoLeft", summary: "Cancelled with force before its last undo was done" }];
}

/** A job whose undo needed several tries ends by repeating the error that it unwound for, which is no new failure. */
function ownErrors(job: Job): AttemptError[] {
  const errors = errorsOf(job);
  const last = errors.at(-1);
  const isSame = ({ name, message, stack }: AttemptError) =>
    name === last?.name && message === last.message && (stack ?? last.stack) === last.stack;
  const earlier = errors.slice(0, -1);
  const repeats =
    isUndone(job) && job.stage === "failed" && last?.at === job.finishedAt && earlier.slice(0, -1).some(isSame);
  return repeats && !isSame(earlier.at(-1) as AttemptError) ? earlier : errors;
}

/** Oldest first. A note of a kind that a later release has added is left out. */
export function historyOf(job: Job): HistoryEntry[] {
  const notes = job.history.filter(isNote).filter(({ kind }) => kind in summaries);
  const entries = [...ownErrors(job).map(fromError), ...notes.map(fromNote), ...endOfUnwinding(job)];
  return entries.sort((a, b) => a.at.getTime() - b.at.getTime());
}
