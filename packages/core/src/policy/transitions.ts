import { randomInt } from "node:crypto";
import type { ClaimRequest, Failure, Outcome } from "../backend/backend.js";
import type { AttemptError, Change, FinalStage, Job, Mark } from "../backend/job.js";
import { longestDuration } from "../support/input.js";
import { handlerName } from "./cursor.js";
import { maxCrashesOf, maxInterruptionsOf } from "./defaults.js";
import { snoozed } from "./endless.js";
import { keysOf, unplaced } from "./lines.js";
import { withRunNote } from "./notes.js";
import { moved, requeued } from "./stages.js";

const errorsKept = 100;
const stacksKept = 10;

/** Random rather than counted, so that a store restored to an earlier moment cannot issue a token twice. */
export const newToken = () => String(randomInt(1, 2 ** 48));

function withError(job: Job, error: Failure, now: number): AttemptError[] {
  const errors = [
    ...job.errors,
    { ...error, attempt: job.attempts + 1, at: now, ...(job.owner && { workerId: job.owner }) },
  ];
  // The first error often explains the rest, so it is the second that makes room.
  if (errors.length > errorsKept) errors.splice(1, 1);
  return errors.map((kept, i) =>
    i === 0 || i >= errors.length - stacksKept ? kept : { ...kept, stack: undefined, fields: undefined },
  );
}

export function ended(job: Job, stage: Exclude<FinalStage, "completed">, now: number, fields?: Partial<Job>): Change {
  // A step must outlive its own retention, because reviving its pipeline runs it again.
  const keep = job.pipelineId === null ? job.settings.keepFailed : undefined;
  const removeAt = keep === undefined ? null : now + keep;
  return { before: job, after: moved(job, stage, { ...fields, finishedAt: now, removeAt, cancelling: false }) };
}

export const hasExpired = (job: Pick<Job, "expiresAt">, now: number) => job.expiresAt !== null && job.expiresAt <= now;

/** The errors of a job that fails for good outside any attempt. */
export const failureCodes = {
  ExpiredError: "expired",
  CrashedError: "crashed",
  InterruptedError: "interrupted",
  InboxError: "inbox_refused",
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
  const errors = withError(job, { name, message, code: failureCodes[name] }, now);
  return {
    ...ended(job, "failed", now, { ...fields, errors }),
    notice: freeNotice(job),
  };
}

export const expireJob = (job: Job, now: number) =>
  failedUnseen(job, "ExpiredError", "The job expired before it could run", now);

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
  return job.cancelling ? ended(job, "cancelled", now, fields) : { before: job, after: requeued(job, now, fields) };
}

/** Takes a job from a worker that was lost. */
export function crashJob(job: Job, now: number): Change {
  return crashed(job, now);
}

/** With `own`, it was only the job's own thread or process that died, of that. */
function crashed(job: Job, now: number, own?: Failure): Change {
  // A prefetched job may have started unrecorded. It is not blamed, but its next start will be recorded.
  if (job.stage === "prefetched" && !own)
    return releaseJob(job, now, { careful: true, settings: withRunNote(job, "interrupted", now) });
  const crashes = job.crashes + 1;
  if (crashes >= maxCrashesOf(job.settings) && !job.cancelling) {
    const message = own
      ? `The job crashed ${crashes} time(s). ${own.message}`
      : `The job's worker was lost ${crashes} time(s) while running it`;
    return failedUnseen(job, "CrashedError", message, now, { crashes });
  }
  const { crashedAlone, ...settings } = withRunNote(job, "crashed", now, own?.message);
  return releaseJob(job, now, {
    crashes,
    careful: true,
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
  if (job.cancelling) return ended(job, "cancelled", now);
  if (hasExpired(job, now)) return expireJob(job, now);
  const change: Change = { before: job, after: moved(job, "running", { owner, token, startedAt: now }) };
  const marks = keysOf(job).flatMap(({ key, performThrottle }): Mark[] =>
    performThrottle ? [{ kind: "start", key, expiresAt: now + performThrottle.per }] : [],
  );
  if (marks.length) change.marks = marks;
  return change;
}

export function settleJob(job: Job, outcome: Outcome, now: number): Change {
  const change = endAttempt(outcome.advanced ? { ...job, interruptions: 0, hastySnoozes: 0 } : job, outcome, now);
  change.before = job;
  if (change.after && outcome.progress !== undefined) change.after.progress = outcome.progress;
  if (job.settings.caller && outcome.kind === "complete") change.result = outcome.result;
  return change;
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
        after: moved(job, "completed", { ...fields, settings: withRunNote(job, "completed", now) }),
      };
    }
    case "retry":
      return releaseJob(job, now, { attempts, errors: withError(job, outcome.error, now), runAt: now + outcome.delay });
    case "fail": {
      const { deadLetter } = outcome;
      const failing = deadLetter ? { ...job, settings: { deadLetter, ...job.settings } } : job;
      const errors = withError(job, outcome.error, now);
      // It begins as taken, since the worker that stores the failure goes on to call the hook.
      const taken = outcome.notice && { name: handlerName(job), owner: job.owner, token: job.token, takes: 1 };
      const notice = outcome.notice === "unseen" ? freeNotice(job) : taken;
      return { ...ended(failing, "failed", now, { attempts, errors }), before: job, ...(notice && { notice }) };
    }
    case "snooze": {
      const { suspension, until = now + longestDuration, delay } = outcome;
      if (!suspension) return releaseJob(job, now, snoozed(job, delay, now));
      // A sleep that was over meanwhile must not take the job ahead of those that have been due for longer.
      return releaseJob(job, now, { runAt: Math.max(now, until), settings: { ...unplaced(job).settings, suspension } });
    }
    case "cancel":
      return ended(job, "cancelled", now, { settings: withRunNote(job, "cancelled", now) });
    case "interrupt":
      return interrupted(job, now);
    case "crash":
      return crashed(job, now, outcome.died);
  }
}
