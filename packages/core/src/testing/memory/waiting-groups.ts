import { isClaimed, type Job, type WaitingGroup } from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

/** Each job is a group of its own. */
export function waitingGroups({ jobs, waits, events }: Tables, now: number): WaitingGroup[] {
  const isAnswered = ({ settings: { suspension, journal } }: Job) =>
    suspension &&
    journal &&
    waits.ofJournal(journal.name).some(({ event, since }) => since < (events.get(event)?.expiresAt ?? 0));
  const isDue = (job: Job) => job.runAt <= now || job.runAt === job.createdAt || isAnswered(job);
  const isUnderWay = (job: Job) => job.startedAt !== null && job.settings.journal !== undefined;
  const yieldsTo = (job: Job, twin: Job) =>
    twin !== job &&
    ((job.startedAt !== null && !isUnderWay(job) && ["time", "singleton"].includes(twin.stage) && isDue(twin)) ||
      isUnderWay(twin) ||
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
