import type { Failure } from "../backend/backend.js";
import type { AttemptError, Job, JobNote } from "../backend/job.js";

type History = Job["history"];

const [errorsKept, stacksKept, notesKept] = [100, 10, 20];

export const isNote = (entry: History[number]): entry is JobNote => "kind" in entry;

export const errorsOf = ({ history }: Pick<Job, "history">) =>
  history.filter((entry): entry is AttemptError => !isNote(entry));

export const lastErrorOf = (job: Pick<Job, "history">) => errorsOf(job).at(-1);

export function withError(job: Job, error: Failure, now: number): History {
  const added = { ...error, attempt: job.attempts + 1, at: now, ...(job.owner && { workerId: job.owner }) };
  const errors = [...errorsOf(job), added];
  // The first error often explains the rest, so it is the second that makes room.
  const dropped = errors.length > errorsKept ? errors[1] : undefined;
  const shortened = new Set<unknown>(errors.slice(1, -stacksKept));
  return [...job.history, added]
    .filter((entry) => entry !== dropped)
    .map((entry) => (shortened.has(entry) ? { ...entry, stack: undefined, fields: undefined } : entry));
}

export function withNote({ history }: Job, note: JobNote): History {
  const dropped = history.filter(isNote).at(-notesKept);
  return [...history.filter((entry) => entry !== dropped), note];
}

/** The history of a claimed job, with a note of how this run has ended. */
export const withRunNote = (job: Job, kind: JobNote["kind"], at: number, detail?: string) =>
  withNote(job, {
    kind,
    at,
    attempt: job.attempts + 1,
    workerId: job.owner as string,
    ...(detail && { detail: detail.slice(0, 300).toWellFormed() }),
  });
