import type { AttemptError, Job, JobNote } from "../backend/job.js";
import { readFailure } from "../job/failure.js";
import { failureCodes } from "../policy/transitions.js";

/** One thing that happened to a job. */
export interface HistoryEntry {
  /**
   * `failed` and `completed` are attempts. `crashed`: its worker, thread or process was lost while it ran.
   * `interrupted`: its worker was lost, and it is not known to have begun; or it used up `maxInterruptions`.
   * `cancelled`: a run was cancelled.
   * `refused`: its row in the inbox was bad, or it could never have started. `retried`, `unheld` and `updated` were done by hand.
   */
  kind: JobNote["kind"] | "failed" | "expired" | "refused";
  at: Date;
  /** The attempt that was under way, if one was. */
  attempt: number | null;
  workerId: string | null;
  /** One line that says what happened, and what that did to the counts. */
  summary: string;
  error: Pick<AttemptError, "name" | "message" | "code" | "stack" | "fields" | "step"> | null;
}

const outsideAttempts = {
  ExpiredError: ["expired", "Expired before it could run"],
  CrashedError: ["crashed", "Crashed once too often, and failed for good"],
  InterruptedError: ["interrupted", "Its worker stopped before it could end once too often, and it failed for good"],
  DeadlockError: ["refused", "It was in a cycle of jobs that wait for each other"],
  InboxError: ["refused", "Its row in the inbox was refused"],
} as const;

function fromError({ at, attempt, workerId, ...error }: AttemptError): HistoryEntry {
  const name = error.name as keyof typeof failureCodes;
  // A handler may throw an error of the same name. The first release stored neither a code nor a stack with its own.
  const isOurs = Object.hasOwn(failureCodes, name) && !error.stack;
  const [kind, summary] = isOurs ? outsideAttempts[name] : (["failed", `Attempt ${attempt} failed`] as const);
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

/** Oldest first. A note of a kind that a later release has added is left out. */
export const historyOf = ({ errors, settings: { notes = [] } }: Job): HistoryEntry[] =>
  [...errors.map(fromError), ...notes.filter(({ kind }) => kind in summaries).map(fromNote)].sort(
    (a, b) => a.at.getTime() - b.at.getTime(),
  );
