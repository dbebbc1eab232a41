import type { Change, Job } from "../../backend/job.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { isClaimed, moved, rescheduled } from "../stages.js";
import { ended } from "../transitions.js";
import type { Pass } from "./pass.js";

function supersede(started: Job, twin: Job, now: number): Change[] {
  const heir = {
    ...rescheduled(twin, Math.min(twin.runAt, started.runAt), now),
    attempts: Math.max(twin.attempts, started.attempts),
    crashes: Math.max(twin.crashes, started.crashes),
    careful: twin.careful || started.careful,
  };
  return [ended(started, "cancelled", now, { supersededBy: twin.id }), { before: twin, after: heir }];
}

function decide(jobs: Job[], now: number): Change[] {
  if (jobs.some((job) => isClaimed(job.stage))) return [];
  const started = jobs.find((job) => job.startedAt !== null);
  const queued = jobs.find((job) => job.startedAt === null);
  // A job that has stored a step is part of the way through its work, which its twin would not finish.
  if (started && queued && !started.settings.journal) return supersede(started, queued, now);
  const job = started ?? queued;
  if (job?.stage !== "singleton") return [];
  return [{ before: job, after: moved(job, job.concurrencyKey === null ? "ready" : "concurrency") }];
}

export function* singletonGate(pass: Pass): Flow<void> {
  const keys = pass.nudges.take("singleton");
  if (!keys.length) return;
  const seen = groupBy(yield* wait(pass.store.singletonJobs(keys)), (job) => job.singleton);
  const open = [...seen].filter(([, jobs]) => decide(jobs, pass.now).length > 0);
  const locked = yield* pass.lock(open.flatMap(([, jobs]) => jobs.map((job) => job.id)));
  const changes: Change[] = [];
  for (const [key, jobs] of open) {
    const current = jobs.flatMap((job) => locked.get(job.id) ?? []);
    if (current.length < jobs.length) pass.stuck.add("singleton", key);
    else changes.push(...decide(current, pass.now));
  }
  yield* pass.write(changes);
}
