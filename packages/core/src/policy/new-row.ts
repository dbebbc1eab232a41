import type { Job, JobRow, JobSettings, NewJob } from "../backend/job.js";
import { maxCrashesOf } from "./defaults.js";
import { lineOf } from "./lines.js";
import { newSalt } from "./random.js";
import { firstGate, wakeTime } from "./stages.js";

/** For these jobs the very moment of the start matters, so it is recorded before the handler is called. */
export const needsCare = ({ expiresAt, settings }: Pick<Job, "expiresAt" | "settings">) =>
  expiresAt !== null ||
  settings.performThrottle !== undefined ||
  settings.keys?.some((key) => key.performThrottle) ||
  maxCrashesOf(settings) === 1;

/** The job's end brings about more than a shortcut knows of, such as one that deletes a completed job unread. */
export const needsPolicy = ({ journal, caller, run, keys }: JobSettings) =>
  (journal ?? caller ?? run?.record ?? keys) !== undefined;

/** At most 32 characters, which every payment provider takes. */
export const idempotencyKeyOf = ({ salt, id }: Pick<Job, "salt" | "id">) =>
  `${salt.toString(16).padStart(12, "0")}-${id}`;

const noHistory = Object.freeze([]) as never[];

/** The rows of one write may share a `salt`, since their ids differ. A column with one value is cheaper to send. */
export function newRow(job: NewJob, now: number, salt = newSalt()): JobRow {
  const { settings, former } = job;
  const runAt = job.runAt ?? now + job.delay;
  const row: JobRow = {
    name: job.name,
    route: job.route,
    queue: job.queue,
    tag: job.tag,
    priority: job.priority,
    payload: job.payload,
    strand: job.strand,
    singleton: job.singleton,
    concurrencyKey: settings.keys?.[0]?.key ?? job.concurrencyKey,
    line: lineOf(job),
    pipelineId: job.pipelineId,
    pipelineStep: job.pipelineStep,
    settings,
    salt: job.salt ?? salt,
    stage: "ready",
    behind: job.strand !== null,
    careful: needsCare(job),
    cancelling: false,
    retried: former !== undefined,
    attempts: 0,
    crashes: 0,
    interruptions: 0,
    hastySnoozes: 0,
    owner: null,
    token: null,
    createdAt: former?.createdAt ?? now,
    runAt,
    orderAt: runAt,
    expiresAt: job.expiresAt,
    wakeAt: null,
    startedAt: null,
    finishedAt: null,
    removeAt: null,
    supersededBy: null,
    history: former?.history ?? noHistory,
    progress: null,
    result: null,
  };
  row.stage = firstGate(row, now);
  row.wakeAt = wakeTime(row);
  return row;
}
