import type { Action, JobEdit } from "../backend/backend.js";
import type { Change, Job, NewJob, Stage, StoredJob } from "../backend/job.js";
import { isLined, lineOf } from "./lines.js";
import { withNote } from "./notes.js";
import { compareIds, isClaimed, isFinal, moved, requeued, twinKeyOf } from "./stages.js";
import { ended, hasExpired } from "./transitions.js";

function throttled(job: Job, key: string, maxConcurrent: number, now: number): Job {
  const fields: Partial<Job> =
    maxConcurrent === 1
      ? { strand: key, behind: true }
      : { concurrencyKey: key, settings: { ...job.settings, performLimit: maxConcurrent } };
  return job.stage === "held" ? moved(job, "held", fields) : requeued(job, now, fields);
}

/** It ends a job's sleep, but a job that waits for an event or a child only looks again. */
function hurried(job: Job, now: number): Job {
  const { journal, suspension } = job.settings;
  const settings =
    journal && suspension ? { ...job.settings, journal: { ...journal, hurried: true as const } } : job.settings;
  return requeued(job, now, { runAt: Math.min(job.runAt, now), settings });
}

function unheld(job: Job, now: number): Job {
  const settings = job.attempts || job.crashes ? withNote(job.settings, { kind: "unheld", at: now }) : job.settings;
  return requeued(job, now, { attempts: 0, crashes: 0, interruptions: 0, settings });
}

/** Why the job cannot be edited so as it now is, if it cannot. It reads on from "Job 7". */
export function editObstacle(job: Job, { runAt }: JobEdit): string | undefined {
  if (isClaimed(job.stage)) return "is running. Only a job that is waiting, failed or cancelled can be updated";
  if (job.stage === "completed") return "has completed";
  if (runAt === undefined) return undefined;
  if (isFinal(job.stage)) return `is ${job.stage}, so it has no time to run at. Retry it first`;
  if (job.settings.suspension)
    return "is waiting in a durable step, which decides when it runs. Use runNow to end a sleep";
}

/** What `jobs.update` does to a job, or `null` if it does not apply. A finished job stays finished. */
export function editJob(job: Job, edit: JobEdit, now: number): Change | null {
  if (editObstacle(job, edit)) return null;
  const { payload, ...fields } = edit;
  // The gates that it has passed let it through for its old queue, priority and time, so it goes through them again.
  const regated = !isFinal(job.stage) && job.stage !== "held" && Object.keys(fields).length > 0;
  const after = { ...(regated ? moved(job, "held") : job), ...fields };
  after.settings = withNote(after.settings, { kind: "updated", at: now, detail: Object.keys(edit).join(", ") });
  if (isLined(after.settings)) after.concurrencyKey = lineOf(after);
  return { before: job, after: regated ? requeued(after, now) : after, payload };
}

/** What an operator's action does to a job, or `null` if it does not apply. */
export function administerJob(job: Job, action: Action, now: number): Change | null {
  if (action.stages && !action.stages.includes(job.stage)) return null;
  const to = (after: Job | null) => ({ before: job, after });
  if (isClaimed(job.stage)) {
    // The job keeps its keys until its worker has stopped it.
    return action.kind === "cancel" && !job.cancelling ? to({ ...job, cancelling: true }) : null;
  }
  // A step goes with its pipeline: without it, the pipeline could be neither finished nor revived.
  if (action.kind === "destroy") return job.pipelineId === null ? to(null) : null;
  if (isFinal(job.stage)) return null;
  switch (action.kind) {
    case "cancel":
      return ended(job, "cancelled", now);
    case "hold":
      return job.stage === "held" ? null : to(moved(job, "held"));
    case "unhold":
      return job.stage === "held" ? to(unheld(job, now)) : null;
    case "runNow":
      if (job.stage !== "time") return null;
      if (!action.onlyLook) return to(hurried(job, now));
      return job.settings.suspension ? to(requeued(job, now, { runAt: Math.min(job.runAt, now) })) : null;
    case "throttle":
      if ((job.strand ?? job.singleton ?? job.concurrencyKey) !== null) return null;
      return to(throttled(job, action.key, action.maxConcurrent, now));
  }
}

/**
 * Whether `retry` takes this failed or cancelled job. `callerStage` is that of the job in its `settings.caller`, if that
 * is still stored. A caller that can run again retries its own children, and both doing so would run a child twice.
 */
export const mayRetry = (job: Job, callerStage: Stage | undefined) =>
  job.pipelineId === null && (callerStage === undefined || callerStage === "completed");

/** Only one job of a name and singleton key can be queued, so of several this leaves the one that ended last. */
export function withoutOlderTwins<T extends Job>(jobs: T[]): T[] {
  const singletons = jobs.filter((job) => job.singleton !== null);
  const byEnd = singletons.sort((a, b) => Number(a.finishedAt) - Number(b.finishedAt) || compareIds(a.id, b.id));
  const latest = new Map(byEnd.map((job) => [twinKeyOf(job), job]));
  return jobs.filter((job) => job.singleton === null || latest.get(twinKeyOf(job)) === job);
}

/** The enqueue that a retry by hand amounts to. It never replaces the newer payload of a queued twin. */
export function retryOf(job: StoredJob, now: number, afresh = false): NewJob {
  const { caller, journal, ...settings }: Job["settings"] = job.settings;
  if (journal && !afresh) Object.assign(settings, { journal: { ...journal, round: journal.round + 1 } });
  const noted = withNote(settings, { kind: "retried", at: now });
  // A provider would answer the old idempotency key with the old charge, which may have been refunded.
  const salt = afresh ? undefined : job.salt;
  return {
    ...job,
    salt,
    retried: true,
    settings: noted,
    runAt: null,
    delay: 0,
    expiresAt: hasExpired(job, now) ? null : job.expiresAt,
  };
}
