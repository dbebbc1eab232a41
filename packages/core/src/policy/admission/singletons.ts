import type { Change, Job } from "../../backend/job.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { compareTurns, hasSingletonKey, holdsBack, supersedes } from "../singleton-key.js";
import { isClaimed, moved, rescheduled } from "../stages.js";
import { ended } from "../transitions.js";
import { laterExpiry, onConflictOf } from "../twins.js";
import { type Pass, type Prospects, passSize } from "./pass.js";

function supersede(started: Job, twin: Job, now: number): Change[] {
  const replaces = onConflictOf(twin.settings) === "replace";
  const expiresAt = replaces ? twin.expiresAt : laterExpiry(twin.expiresAt, started.expiresAt);
  const heir = {
    ...rescheduled({ ...twin, expiresAt }, Math.min(twin.runAt, started.runAt), now),
    attempts: Math.max(twin.attempts, started.attempts),
    crashes: Math.max(twin.crashes, started.crashes),
    interruptions: Math.max(twin.interruptions, started.interruptions),
    careful: twin.careful || started.careful,
  };
  return [ended(started, "cancelled", now, { supersededBy: twin.id }), { before: twin, after: heir }];
}

function decide(jobs: Job[], now: number, mayStart: Prospects): Change[] {
  for (const twin of jobs) {
    const started = jobs.find((job) => supersedes(twin, job));
    if (started) return supersede(started, twin, now);
  }
  // A job that no worker would take has the key only while no other could use it.
  const idle = jobs.find((job) => hasSingletonKey(job.stage) && !isClaimed(job.stage) && !mayStart(job));
  const recalled = idle && moved(moved(idle, "held"), "singleton");
  const others = jobs.map((job) => (job === idle ? (recalled as Job) : job));
  const free = jobs
    .filter((job) => job.stage === "singleton" && !others.some((other) => holdsBack(other, job)))
    .sort(compareTurns);
  const job = free.find(mayStart) ?? (idle ? undefined : free[0]);
  if (!job) return [];
  const passed = { before: job, after: moved(job, job.line === null ? "ready" : "concurrency") };
  return idle ? [{ before: idle, after: recalled as Job }, passed] : [passed];
}

/** Nudges the keys at which jobs wait in the queues that have a worker. Says whether there may be more. */
function* nudgeWaiters(pass: Pass): Flow<boolean> {
  const queues = [...new Set((yield* pass.roster())?.services.flatMap((service) => service.queues))];
  const waiters = queues.length ? yield* wait(pass.store.firstWaiters(queues, "singleton", passSize)) : [];
  for (const { singleton } of waiters) pass.nudges.add("singleton", singleton);
  return waiters.length >= passSize;
}

const idsOf = (changes: Change[]) => changes.map(({ before }) => before.id);

/** `prospectsChanged`: a queue was paused or resumed, or a kind of worker came or went. */
export function* singletonGate(pass: Pass, prospectsChanged: boolean): Flow<void> {
  const moreWaiters = prospectsChanged && (yield* nudgeWaiters(pass));
  const keys = pass.nudges.take("singleton");
  if (!keys.length) return;
  const seen = groupBy(yield* wait(pass.store.singletonJobs(keys)), (job) => job.singleton);
  // A key that only one job has needs no choice, and so no read of the paused queues and the workers.
  const mayStart = [...seen.values()].some((jobs) => jobs.length > 1) ? yield* pass.prospects() : () => true;
  const open = [...seen]
    .map(([key, jobs]) => ({ key, jobs, ids: idsOf(decide(jobs, pass.now, mayStart)) }))
    .filter(({ ids }) => ids.length > 0);
  // Only those that change, so that a transaction which holds one name's queued job does not stop the others.
  const locked = yield* pass.lock(open.flatMap(({ ids }) => ids));
  const changes: Change[] = [];
  for (const { key, jobs, ids } of open) {
    const current = jobs.map((job) => locked.get(job.id) ?? job);
    const decided = decide(current, pass.now, mayStart);
    if ([...ids, ...idsOf(decided)].every((id) => locked.has(id))) changes.push(...decided);
    else pass.stuck.add("singleton", key);
  }
  yield* pass.write(changes);
  if (moreWaiters && changes.length) pass.nudges.add("served", "");
}
