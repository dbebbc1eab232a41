import { holdsBack, isClaimed, type Job, supersedes, type WaitingGroups } from "@strandwork/core/backend";
import type { Tables } from "./tables.js";

/** Each job is a group of its own. */
export function waitingGroups({ jobs, waits, events, paused }: Tables, now: number): WaitingGroups {
  const answeredAt = ({ settings: { suspension, journal } }: Job) =>
    (suspension && journal ? waits.ofJournal(journal.name) : []).reduce((first, { event, since }) => {
      const answer = events.get(event);
      return answer && since < answer.expiresAt ? Math.min(first, answer.emittedAt) : first;
    }, Infinity);
  const isDue = (job: Job) => job.runAt <= now || job.runAt === job.createdAt || answeredAt(job) < Infinity;
  const givesWay = (job: Job) => job.stage === "paused" || (!isClaimed(job.stage) && paused.has(job.queue));
  const yieldsTo = (job: Job, other: Job) =>
    holdsBack(givesWay(other) ? { ...other, stage: "singleton" } : other, job) ||
    (supersedes(other, job) && ["time", "singleton"].includes(other.stage) && isDue(other));
  const hasItsSingleton = (job: Job) =>
    job.singleton === null || !jobs.live("singleton", job.singleton).some((twin) => yieldsTo(job, twin));
  const heads = jobs.live("stage", "strand").filter((job) => jobs.headOf(job.strand as string) === job);
  const earlier = [...heads, ...jobs.live("stage", "time")].filter(isDue).concat(jobs.live("stage", "singleton"));
  const hasExpired = ({ expiresAt }: Job) => expiresAt !== null && expiresAt <= now;
  const expired = jobs.live("waking").filter((job) => hasExpired(job) && job.stage !== "ready");
  const groups = [
    ...jobs.live("stage", "concurrency"),
    ...jobs.live("stage", "paused"),
    ...earlier.filter(hasItsSingleton),
  ]
    .filter((job) => !hasExpired(job))
    .concat(expired.map((job) => ({ ...job, concurrencyKey: null, settings: {}, runAt: Number(job.expiresAt) })))
    .map((job) => ({ ...job, count: 1, dueAt: Math.min(job.runAt, answeredAt(job)) }));
  return { groups, sampled: false };
}
