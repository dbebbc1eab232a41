import type { ClaimRequest, Failure, Outcome } from "../backend/backend.js";
import type { Change, FinalStage, Job, Mark, Suspension } from "../backend/job.js";
import { longestDuration } from "../support/input.js";
import { handlerName } from "./cursor.js";
import { maxCrashesOf, maxInterruptionsOf } from "./defaults.js";
import { snoozed } from "./endless.js";
import { lastErrorOf, withError, withRunNote } from "./history.js";
import { keysOf } from "./lines.js";
import { misfitDelay } from "./misfits.js";
import { newSalt, newToken } from "./random.js";
import { moved, requeued } from "./stages.js";
import { atItsEnd, owesUndo, unwinding, withJournal } from "./unwinding.js";

/** `unwound`: every undo of the job has succeeded. */
export function ended(
  job: Job,
  stage: Exclude<FinalStage, "completed">,
  now: number,
  fields?: Partial<Job>,
  unwound = false,
): Change {
  const last = atItsEnd({ ...job, ...fields }, unwound);
  // A step must outlive its own retention, because reviving its pipeline runs it again. So must an undo that is owed.
  const keep = job.pipelineId === null && !owesUndo(last) ? job.settings.keepFailed : undefined;
  const removeAt = keep === undefined ? null : now + keep;
  return { before: job, after: moved(job, stage, { ...last, finishedAt: now, removeAt, cancelling: false }) };
}

/** Cancels a job whose handler is not running. One that has steps unwinds first. */
export function cancelled(job: Job, now: number, fields?: Partial<Job>): Change {
  const { journal } = job.settings;
  if (!journal || journal.forced) return ended(job, "cancelled", now, fields);
  return { before: job, after: unwinding({ ...job, ...fields }, "cancelled", undefined, now) };
}

export const hasExpired = (job: Pick<Job, "expiresAt">, now: number) => job.expiresAt !== null && job.expiresAt <= now;

/** The errors of a job that fails for good outside any attempt. */
export const failureCodes = {
  ExpiredError: "expired",
  CrashedError: "crashed",
  InterruptedError: "interrupted",
  InboxError: "inbox_refused",
  DeadlockError: "deadlock",
} as const;

const freeNotice = (job: Job) => ({ name: handlerName(job), owner: null, token: null, takes: 0 });

/** No handler is at hand to be told, and this process may not even have the job's definition, so it leaves a notice. */
export function failedUnseen(
  job: Job,
  name: keyof typeof failureCodes,
  message: string,
  now: number,
  fields?: Partial<Job>,
): Change {
  const cause = failureCodes[name];
  const error = { name, message, code: cause };
  const history = withError(job, error, now);
  const { journal } = job.settings;
  if (journal && !journal.unwinding && cause !== "inbox_refused" && cause !== "deadlock")
    return { before: job, after: unwinding({ ...job, ...fields, history }, cause, error, now) };
  return {
    ...ended(job, "failed", now, { ...fields, history }),
    notice: freeNotice(job),
  };
}

export const expireJob = (job: Job, now: number) =>
  failedUnseen(job, "ExpiredError", `The job expired before it could ${job.settings.journal ? "finish" : "run"}`, now);

/** The ready job once it is claimed. With its payload, it is also the `Claim` to give. */
export function claimJob<T extends Job>(
  job: T,
  { owner, prefetch }: Pick<ClaimRequest, "owner" | "prefetch">,
  now: number,
): T & { token: string } {
  const stage = prefetch || job.careful ? "prefetched" : "running";
  return { ...job, stage, owner, token: newToken(), startedAt: now, wakeAt: null };
}

/** Gives a claimed job back without using an attempt. */
export function releaseJob(job: Job, now: number, fields?: Partial<Job>): Change {
  return job.cancelling ? cancelled(job, now, fields) : { before: job, after: requeued(job, now, fields) };
}

/** Takes a job from a worker that was lost. */
export function crashJob(job: Job, now: number): Change {
  return crashed(job, now);
}

/** With `own`, it was only the job's own thread or process that died, of that. */
function crashed(job: Job, now: number, own?: Failure): Change {
  // A prefetched job may have started unrecorded. It is not blamed, but its next start will be recorded.
  if (job.stage === "prefetched" && !own)
    return releaseJob(job, now, { careful: true, history: withRunNote(job, "interrupted", now) });
  const crashes = job.crashes + 1;
  // A step or an undo that crashes must reach its own limit first, so that the job goes on.
  const allowed = Math.max(maxCrashesOf(job.settings), (job.settings.journal?.maxCrashes ?? 0) + 1);
  if (crashes >= allowed && !job.cancelling) {
    const message = own
      ? `The job crashed ${crashes} time(s). ${own.message}`
      : `The job's worker was lost ${crashes} time(s) while running it`;
    return failedUnseen(job, "CrashedError", message, now, { crashes });
  }
  const { crashedAlone, ...settings } = job.settings;
  return releaseJob(job, now, {
    crashes,
    careful: true,
    history: withRunNote(job, "crashed", now, own?.message),
    settings: own ? { ...settings, crashedAlone: true } : settings,
  });
}

function interrupted(job: Job, now: number): Change {
  const interruptions = job.interruptions + 1;
  if (interruptions < maxInterruptionsOf(job.settings) || job.cancelling)
    return releaseJob(job, now, { interruptions });
  const message = `The job's worker stopped ${interruptions} time(s) before the job could end. It may need longer than a drain or a worker lasts`;
  return failedUnseen(job, "InterruptedError", message, now, { interruptions });
}

/** Makes a claimed job `running` for `owner`, or lets it go if it must no longer start. */
export function startJob(job: Job, owner: string, now: number): Change {
  const token = owner === job.owner ? job.token : newToken();
  // A job that is not careful may be under way already, so there is nothing left to refuse.
  if (job.stage === "running" || !job.careful) return { before: job, after: moved(job, "running", { owner, token }) };
  if (job.cancelling) return cancelled(job, now);
  if (hasExpired(job, now)) return expireJob(job, now);
  const change: Change = { before: job, after: moved(job, "running", { owner, token, startedAt: now }) };
  const marks = keysOf(job).flatMap(({ key, performThrottle }): Mark[] =>
    performThrottle ? [{ kind: "start", key, expiresAt: now + performThrottle.per }] : [],
  );
  if (marks.length) change.marks = marks;
  return change;
}

export function settleJob(job: Job, outcome: Outcome, now: number): Change {
  const advanced = outcome.advanced ? { ...job, interruptions: 0, hastySnoozes: 0 } : job;
  const fits = job.settings.journal?.misfits && !(outcome.kind === "snooze" && outcome.suspension?.kind === "misfit");
  const change = endAttempt(fits ? withJournal(advanced, { misfits: undefined }) : advanced, outcome, now);
  change.before = job;
  if (change.after && outcome.progress !== undefined) change.after.progress = outcome.progress;
  if (job.settings.caller && outcome.kind === "complete") change.result = outcome.result;
  return change;
}

function suspended(job: Job, suspension: Suspension, until: number, now: number): Change {
  const { misfits = 0 } = job.settings.journal ?? {};
  const isMisfit = suspension.kind === "misfit";
  const { settings } = isMisfit ? withJournal(job, { misfits: misfits + 1 }) : job;
  // A sleep that was over meanwhile must not take the job ahead of those that have been due for longer.
  const runAt = isMisfit ? now + misfitDelay(misfits) : Math.max(now, until);
  return releaseJob(job, now, { runAt, settings: { ...settings, suspension } });
}

function continued(job: Job, payload: string, now: number): Change {
  // Its steps would be forgotten before they were undone.
  if (job.cancelling) return cancelled(job, now);
  const { settings } = job;
  const [first = job.position, count = 0] = settings.journal?.name.split(".") ?? [];
  // The old journal may be deleted only later, so the new one needs another name.
  const journal = { name: `${first}.${Number(count) + 1}`, round: 0, forced: settings.journal?.forced };
  // A provider would answer the old idempotency key with the old charge.
  const renewed = {
    salt: newSalt(),
    attempts: 0,
    crashes: 0,
    settings: { ...settings, journal },
  };
  return { ...releaseJob({ ...job, ...renewed }, now, snoozed(job, 0, now)), payload };
}

function endAttempt(job: Job, outcome: Outcome, now: number): Change {
  const attempts = job.attempts + 1;
  switch (outcome.kind) {
    case "complete": {
      if (outcome.keep === undefined) return { before: job, after: null };
      const removeAt = outcome.keep === true ? null : now + outcome.keep;
      const fields = { attempts, finishedAt: now, removeAt, result: outcome.result ?? null, cancelling: false };
      return {
        before: job,
        after: moved(job, "completed", { ...fields, history: withRunNote(job, "completed", now) }),
      };
    }
    case "retry":
      return releaseJob(job, now, {
        attempts,
        history: withError(job, outcome.error, now),
        runAt: now + outcome.delay,
      });
    case "fail": {
      const { deadLetter } = outcome;
      const failing = deadLetter ? { ...job, settings: { deadLetter, ...job.settings } } : job;
      // What it unwound for is among its errors already, and is repeated only to be the last of them.
      const isLast = outcome.unwound && lastErrorOf(job)?.message === outcome.error.message;
      const history = isLast ? job.history : withError(job, outcome.error, now);
      // It begins as taken, since the worker that stores the failure goes on to call the hook.
      const taken = outcome.notice && { name: handlerName(job), owner: job.owner, token: job.token, takes: 1 };
      const notice = outcome.notice === "unseen" ? freeNotice(job) : taken;
      return { ...ended(failing, "failed", now, { attempts, history }, outcome.unwound), ...(notice && { notice }) };
    }
    case "unwind": {
      const fields = { attempts, history: withError(job, outcome.error, now) };
      if (job.settings.journal?.forced) return cancelled(job, now, fields);
      return { before: job, after: unwinding({ ...job, ...fields }, "failed", outcome.error, now) };
    }
    case "continue":
      return continued(job, outcome.payload, now);
    case "snooze": {
      const { suspension, until = now + longestDuration, delay } = outcome;
      return suspension ? suspended(job, suspension, until, now) : releaseJob(job, now, snoozed(job, delay, now));
    }
    case "cancel":
      if (outcome.unwound) return ended(job, "cancelled", now, undefined, true);
      return cancelled(job, now, { history: withRunNote(job, "cancelled", now) });
    case "interrupt":
      return interrupted(job, now);
    case "crash":
      return crashed(job, now, outcome.died);
  }
}
