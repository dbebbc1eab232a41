import type { Job, Journal, JournalMarks, NewJob, Nudge, StoredJob } from "../backend/job.js";
import type { StepKind, StepRecord, StepStored, StepWrite, Wait } from "../backend/steps.js";
import { retryOf } from "./administration.js";

/** The fields of a job that storing a step reads. It changes only the last three. */
export type SteppingJob = Pick<Job, "id" | "token" | "position" | "cancelling" | "attempts" | "crashes" | "settings">;

export interface StepPlan {
  /** The jobs that change. */
  jobs: SteppingJob[];
  /**
   * The writes whose `child` is to be created. If their details have a `childId`, and that job is failed or cancelled,
   * it is retried instead, as `recalled`, and so resumes after its own steps unless those were undone.
   */
  calls: StepWrite[];
  /** The names of the waits to delete. Delete the event of the same name too, if the step has a child. */
  endedWaits: string[];
  /** Takes the id of each of `calls`. Gives the records to insert or replace, and the waits and nudges to insert. */
  results(childIds: string[]): { stored: (StepStored | null)[]; waits: Wait[]; nudges: Nudge[] };
}

export const isWait = (kind: StepKind) => kind === "sleep" || kind === "event" || kind === "call";

/** When a wait is over at the latest. */
export const deadlineOf = ({ startedAt, details }: StepRecord) =>
  details.until ?? startedAt + (details.duration ?? Infinity);

/** Below every step, and so outside a `read` that is given no page. */
export const payloadSlot = -1;

/** An outcome or the start of a wait is progress, so the job's attempts and crashes count from zero again. */
export const isProgress = ({ details }: StepWrite) => details.order !== undefined || isWait(details.kind);

/** Whether the write only ends a step whose work began `took` ago, as most do. A backend may have a shortcut for those. */
export const isOutcomeOfWork = ({ details, marks, swept, startedAt }: StepWrite) =>
  details.kind === "step" && details.order !== undefined && !marks && swept === undefined && startedAt === undefined;

/** Steps that run side by side write in any order, so no mark may take back another. */
export const mergedMarks = (had: JournalMarks = {}, marks: JournalMarks = {}): JournalMarks => ({
  bytes: marks.bytes ?? had.bytes,
  calls: had.calls ?? marks.calls,
  undo: marks.undo === "begun" ? "begun" : (had.undo ?? marks.undo),
  maxCrashes: Math.max(had.maxCrashes ?? 0, marks.maxCrashes ?? 0) || undefined,
});

function afterStep(job: SteppingJob, write: StepWrite): SteppingJob {
  const { journal: before } = job.settings;
  const swept = write.swept ?? before?.swept === true;
  const renews = isProgress(write) && job.attempts + job.crashes > 0;
  if (before && !before.hurried && swept === (before.swept === true) && !renews && !write.marks) return job;
  const journal: Journal = {
    ...(before ?? { name: job.position, round: 0 }),
    ...mergedMarks(before, write.marks),
    swept: swept || undefined,
    hurried: undefined,
  };
  return { ...job, ...(renews && { attempts: 0, crashes: 0 }), settings: { ...job.settings, journal } };
}

/** No cancel of a job's children reaches this round. */
const detachedRound = 2 ** 31 - 1;

/** The enqueue that calls a failed child again. */
export function recalled(former: StoredJob, { child }: StepWrite, now: number): NewJob {
  const job = retryOf(former, now);
  return { ...job, settings: { ...job.settings, caller: child?.settings.caller } };
}

const beginsWait = ({ details }: StepWrite) => details.wait !== undefined && details.order === undefined;

/**
 * Decides what to store for these writes. `locked` are their jobs, and `known` are those of the waits in their details
 * that are stored already, as after a commit whose answer was lost.
 */
export function planSteps(writes: StepWrite[], locked: SteppingJob[], known: Wait[], now: number): StepPlan {
  const jobs = new Map(locked.map((job) => [job.id, job]));
  const earlier = new Map(known.map((wait) => [wait.name, wait]));
  const journals = writes.map((write) => {
    const job = jobs.get(write.id);
    if (job?.token !== write.token) return undefined;
    const after = afterStep(job, write);
    jobs.set(job.id, after);
    return after.settings.journal;
  });
  const accepted = writes.filter((_, i) => journals[i]);
  const calls = accepted.filter((write) => write.child && !earlier.has(write.details.wait as string));

  function results(childIds: string[]) {
    const created = new Map(calls.map((write, i) => [write, childIds[i] as string]));
    const waits: Wait[] = [];
    const stored = writes.map((write, i): StepStored | null => {
      const journal = journals[i]?.name;
      if (journal === undefined) return null;
      const { slot, value, id: jobId } = write;
      const { wait: name = "", event = "", order, detached } = write.details;
      const round = detached ? detachedRound : write.details.round;
      const repeated = earlier.get(name);
      const childId = created.get(write) ?? repeated?.childId ?? null;
      const startedAt = write.startedAt ?? repeated?.since ?? now - (write.took ?? 0);
      if (beginsWait(write) && !repeated)
        waits.push({ name, journal, jobId, round, event, childId, since: startedAt, answered: false });
      const details = childId === null ? write.details : { ...write.details, childId };
      const record = { slot, startedAt, finishedAt: order === undefined ? null : now, details, value };
      return { journal, record, ...(jobs.get(jobId)?.cancelling && { cancelling: true }) };
    });
    // An emit and a wait each leave a nudge, so admission sees both after whichever commits last. A child cannot end first.
    const events = new Set(waits.flatMap((wait) => (wait.childId === null ? wait.event : [])));
    return { stored, waits, nudges: Array.from(events, (key): Nudge => ({ kind: "event", key })) };
  }

  return {
    jobs: locked.flatMap((job) => (jobs.get(job.id) === job ? [] : (jobs.get(job.id) as SteppingJob))),
    calls,
    endedWaits: accepted.flatMap((write) => write.endsWait ?? []),
    results,
  };
}
