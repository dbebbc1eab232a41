import { isClaimed, type Job, type WaitingGroup } from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

/** Each job is a group of its own. */
export function waitingGroups({ jobs }: Tables, now: number): WaitingGroup[] {
  const isDue = (job: Job) => job.runAt <= now || job.runAt === job.createdAt;
  const yieldsTo = (job: Job, twin: Job) =>
    twin !== job &&
    ((job.startedAt !== null && ["time", "singleton"].includes(twin.stage) && isDue(twin)) ||
      twin.stage === "ready" ||
      isClaimed(twin.stage));
  const hasItsSingleton = (job: Job) =>
    job.singleton === null || !jobs.live("singleton", job.singleton).some((twin) => yieldsTo(job, twin));
  const heads = jobs.live("stage", "strand").filter((job) => jobs.headOf(job.strand as string) === job);
  const earlier = [...heads, ...jobs.live("stage", "time")].filter(isDue).concat(jobs.live("stage", "singleton"));
  const hasExpired = ({ expiresAt }: Job) => expiresAt !== null && expiresAt <= now;
  const expired = jobs.live("waking").filter((job) => hasExpired(job) && job.stage !== "ready");
  return [...jobs.live("stage", "concurrency"), ...jobs.live("stage", "paused"), ...earlier.filter(hasItsSingleton)]
    .filter((job) => !hasExpired(job))
    .concat(expired.map((job) => ({ ...job, concurrencyKey: null, settings: {} })))
    .map(({ queue, concurrencyKey, settings }) => ({ queue, concurrencyKey, settings, count: 1 }));
}
