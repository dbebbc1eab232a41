import type { Job, JobRow, NewJob } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { maxCrashesOf } from "./defaults.js";
import { isLined, lineOf } from "./lines.js";
import { newSalt, newToken } from "./random.js";
import { firstGate, wakeTime } from "./stages.js";

/** For these jobs the very moment of the start matters, so it is recorded before the handler is called. */
export const needsCare = ({ expiresAt, settings }: Pick<Job, "expiresAt" | "settings">) =>
  expiresAt !== null ||
  settings.performThrottle !== undefined ||
  settings.keys?.some((key) => key.performThrottle) ||
  maxCrashesOf(settings) === 1;

/** At most 32 characters, which every payment provider takes. */
export const idempotencyKeyOf = ({ salt, id }: Pick<Job, "salt" | "id">) =>
  `${salt.toString(16).padStart(12, "0")}-${id}`;

/** The rows of one write may share a `salt`, since their ids differ. A column with one value is cheaper to send. */
export function newRow(job: NewJob, now: number, salt = newSalt()): JobRow {
  const { settings } = job;
  const row: JobRow = {
    name: job.name,
    route: job.route,
    queue: job.queue,
    tag: job.tag,
    priority: job.priority,
    payload: job.payload,
    strand: job.strand,
    singleton: job.singleton,
    concurrencyKey: isLined(settings) ? lineOf(job) : job.concurrencyKey,
    pipelineId: job.pipelineId,
    step: job.step,
    settings,
    salt: job.salt ?? salt,
    stage: "ready",
    behind: job.strand !== null,
    careful: needsCare(job),
    cancelling: false,
    retried: job.retried === true,
    attempts: 0,
    crashes: 0,
    interruptions: 0,
    hastySnoozes: 0,
    owner: null,
    token: null,
    createdAt: now,
    runAt: job.runAt ?? now + job.delay,
    expiresAt: job.expiresAt,
    wakeAt: null,
    startedAt: null,
    finishedAt: null,
    removeAt: null,
    supersededBy: null,
    errors: [],
    progress: null,
    result: null,
  };
  row.stage = firstGate(row, now);
  row.wakeAt = wakeTime(row);
  return row;
}

/** A new job that `owner` is already running. It passes no gate, so it may have no key. */
export function claimedRow(job: NewJob, owner: string, now: number): JobRow & { token: string } {
  if ((job.strand ?? job.singleton ?? job.concurrencyKey) !== null || isLined(job.settings)) {
    throw new ValidationError("job", "a job that is created already running cannot have a key");
  }
  return { ...newRow(job, now), stage: "running", owner, token: newToken(), startedAt: now, wakeAt: null };
}
