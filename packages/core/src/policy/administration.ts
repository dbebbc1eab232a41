import type { Action, JobEdit } from "../backend/backend.js";
import type { Change, Job, NewJob, StoredJob } from "../backend/job.js";
import { withNote } from "./history.js";
import { lineOf } from "./lines.js";
import { isMisfit } from "./misfits.js";
import { compareIds, isClaimed, isFinal, moved, requeued, twinKeyOf } from "./stages.js";
import { cancelled, failedUnseen, hasExpired } from "./transitions.js";
import { isUndone, owesUndo, withJournal } from "./unwinding.js";

function throttled(job: Job, key: string, maxConcurrent: number, now: number): Job {
  const fields: Partial<Job> =
    maxConcurrent === 1
      ? { strand: key, behind: true }
      : { concurrencyKey: key, line: key, settings: { ...job.settings, performLimit: maxConcurrent } };
  return job.stage === "held" ? moved(job, "held", fields) : requeued(job, now, fields);
}

const dueNow = (job: Job, now: number) => requeued(job, now, { runAt: Math.min(job.runAt, now) });

/** It ends a job's sleep, but a job that waits for anything else only looks again. */
const hurried = (job: Job, now: number) =>
  dueNow(job.settings.suspension && !isMisfit(job) ? withJournal(job, { hurried: true }) : job, now);

function cancel(before: Job, { force, withCaller }: Extract<Action, { kind: "cancel" }>, now: number): Change | null {
  const { journal, caller } = before.settings;
  const forces = force === true && journal !== undefined && !journal.forced;
  if ((before.cancelling || journal?.unwinding) && !forces) return null;
  const job = forces ? withJournal(before, { forced: true }) : { ...before };
  if (withCaller && caller) job.settings = { ...job.settings, caller: { ...caller, ended: true } };
  // A job that is running keeps its keys until its worker has stopped it.
  return isClaimed(job.stage) ? { before, after: { ...job, cancelling: true } } : { ...cancelled(job, now), before };
}

function unheld(job: Job, now: number): Job {
  const history = job.attempts || job.crashes ? withNote(job, { kind: "unheld", at: now }) : job.history;
  return requeued(job, now, { attempts: 0, crashes: 0, interruptions: 0, history });
}

/** Why the job cannot be edited so as it now is, if it cannot. It reads on from "Job 7". */
export function editObstacle(job: Job, { runAt, payload }: JobEdit): string | undefined {
  if (isClaimed(job.stage)) return "is running. Only a job that is waiting, failed or cancelled can be updated";
  if (job.stage === "completed") return "has completed";
  const mayUndo = owesUndo(job) || (job.settings.journal?.undo && !isFinal(job.stage));
  if (payload !== undefined && mayUndo) return "has steps to undo, and their undos need the payload that they ran with";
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
  after.history = withNote(after, { kind: "updated", at: now, detail: Object.keys(edit).join(", ") });
  after.line = lineOf(after);
  if (!regated) after.orderAt = after.runAt;
  return { before: job, after: regated ? requeued(after, now) : after, payload };
}

/** What an operator's action does to a job, or `null` if it does not apply. */
export function administerJob(job: Job, action: Action, now: number): Change | null {
  if (action.stages && !action.stages.includes(job.stage)) return null;
  const to = (after: Job | null) => ({ before: job, after });
  if (action.kind === "cancel") return isFinal(job.stage) ? null : cancel(job, action, now);
  if (isClaimed(job.stage)) return null;
  // A step goes with its pipeline: without it, the pipeline could be neither finished nor revived.
  if (action.kind === "destroy") return job.pipelineId === null ? to(null) : null;
  if (isFinal(job.stage)) return null;
  switch (action.kind) {
    case "hold":
      return job.stage === "held" ? null : to(moved(job, "held"));
    case "unhold":
      return job.stage === "held" ? to(unheld(job, now)) : null;
    case "runNow":
      return job.stage === "time" ? to(hurried(job, now)) : null;
    case "look": {
      if (!job.settings.journal) return null;
      const patient = withJournal(job, { patience: action.patience });
      return to(job.stage === "time" && job.settings.suspension ? dueNow(patient, now) : patient);
    }
    case "refit":
      return job.stage === "time" && isMisfit(job) ? to(dueNow(withJournal(job, { misfits: 0 }), now)) : null;
    case "failDeadlocked":
      return job.behind ? failedUnseen(job, "DeadlockError", action.message, now) : null;
    case "throttle":
      if ((job.strand ?? job.singleton ?? job.line) !== null) return null;
      // It would hold the strand that its own children then wait for.
      if (action.maxConcurrent === 1 && (job.settings.journal?.calls ?? job.settings.suspension?.childId)) return null;
      return to(throttled(job, action.key, action.maxConcurrent, now));
  }
}

/**
 * Whether `retry` takes this failed or cancelled job. `callerMayRun`: the job in its `settings.caller` is stored, and has
 * not completed. That retries its own children, and both doing so would run a child twice.
 */
export function mayRetry(job: Job, callerMayRun: boolean, afresh = false): boolean {
  // Going on with its undos does nothing that its caller or its pipeline could do again. Starting over would forget them.
  if (owesUndo(job)) return !afresh;
  if (job.pipelineId !== null || (isUndone(job) && !afresh)) return false;
  return !callerMayRun;
}

/** Only one job of a name and singleton key can be queued, so of several this leaves the one that ended last. */
export function withoutOlderTwins<T extends Job>(jobs: T[]): T[] {
  const singletons = jobs.filter((job) => job.singleton !== null);
  const byEnd = singletons.sort((a, b) => Number(a.finishedAt) - Number(b.finishedAt) || compareIds(a.id, b.id));
  const latest = new Map(byEnd.map((job) => [twinKeyOf(job), job]));
  return jobs.filter((job) => job.singleton === null || latest.get(twinKeyOf(job)) === job);
}

/**
 * The enqueue that a retry by hand amounts to. It never replaces the newer payload of a queued twin. A job that was
 * undone starts afresh, whoever retries it.
 */
export function retryOf(job: StoredJob, now: number, asked = false): NewJob {
  const afresh = asked || isUndone(job);
  const { caller, journal, ...settings }: Job["settings"] = job.settings;
  // Past the round of an unwinding, too.
  if (journal && !afresh)
    Object.assign(settings, { journal: { ...journal, round: journal.round + 2, retriedAt: now } });
  const history = withNote(job, { kind: "retried", at: now });
  // A provider would answer the old idempotency key with the old charge, which may have been refunded.
  const salt = afresh ? undefined : job.salt;
  return {
    ...job,
    salt,
    former: { id: job.id, createdAt: job.createdAt, history },
    settings,
    runAt: null,
    delay: 0,
    expiresAt: hasExpired(job, now) || owesUndo(job) ? null : job.expiresAt,
  };
}
