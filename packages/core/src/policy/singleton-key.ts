// Which of the unfinished jobs that share a singleton key may go next.
import type { Job, Stage } from "../backend/job.js";
import { compareIds, isClaimed } from "./stages.js";

/** Whether a job at this stage has passed the singleton gate. */
export const hasSingletonKey = (stage: Stage) =>
  stage === "concurrency" || stage === "paused" || stage === "ready" || isClaimed(stage);

/** It is part of the way through its work. One that is behind in its strand may be waiting for the very job that asks. */
const isUnderWay = (job: Job) => job.startedAt !== null && job.settings.journal !== undefined && !job.behind;

const areTwins = (queued: Job, started: Job) =>
  queued.name === started.name &&
  queued.route === started.route &&
  queued.startedAt === null &&
  started.startedAt !== null;

/** A job that was retried by hand may have the older payload, whatever its id. */
export const supersedes = (queued: Job, started: Job) =>
  areTwins(queued, started) && !isClaimed(started.stage) && !started.settings.journal && !queued.retried;

/** Whether `job` must wait at the gate because of `other`. */
export function holdsBack(other: Job, job: Job): boolean {
  if (other.id === job.id) return false;
  if (hasSingletonKey(other.stage)) return true;
  if (isUnderWay(other)) return !isUnderWay(job) || compareIds(other.position, job.position) < 0;
  return areTwins(job, other) && !other.behind && job.retried;
}

/** Whoever has gone longest without a turn. Priority does not count, or one name could keep the key for ever. */
export const compareTurns = (a: Job, b: Job) =>
  (a.startedAt ?? a.createdAt) - (b.startedAt ?? b.createdAt) ||
  Number(a.startedAt !== null) - Number(b.startedAt !== null) ||
  compareIds(a.position, b.position);
