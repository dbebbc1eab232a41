import type { Change, Job } from "../../backend/job.js";
import { groupBy } from "../../support/collections.js";
import { type Flow, wait } from "../../support/flow.js";
import { compareTurns, holdsBack, supersedes } from "../singleton-key.js";
import { moved, rescheduled } from "../stages.js";
import { ended } from "../transitions.js";
import { laterExpiry, onConflictOf } from "../twins.js";
import type { Pass } from "./pass.js";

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

function decide(jobs: Job[], now: number): Change[] {
  for (const twin of jobs) {
    const started = jobs.find((job) => supersedes(twin, job));
    if (started) return supersede(started, twin, now);
  }
  const [job] = jobs
    .filter((job) => job.stage === "singleton" && !jobs.some((other) => holdsBack(other, job)))
    .sort(compareTurns);
  return job ? [{ before: job, after: moved(job, job.concurrencyKey === null ? "ready" : "concurrency") }] : [];
}

const idsOf = (changes: Change[]) => changes.map(({ before }) => before.id);

export function* singletonGate(pass: Pass): Flow<void> {
  const keys = pass.nudges.take("singleton");
  if (!keys.length) return;
  const seen = groupBy(yield* wait(pass.store.singletonJobs(keys)), (job) => job.singleton);
  const open = [...seen]
    .map(([key, jobs]) => ({ key, jobs, ids: idsOf(decide(jobs, pass.now)) }))
    .filter(({ ids }) => ids.length > 0);
  // Only those that change, so that a transaction which holds one name's queued job does not stop the others.
  const locked = yield* pass.lock(open.flatMap(({ ids }) => ids));
  const changes: Change[] = [];
  for (const { key, jobs, ids } of open) {
    const current = jobs.map((job) => locked.get(job.id) ?? job);
    const decided = decide(current, pass.now);
    if ([...ids, ...idsOf(decided)].every((id) => locked.has(id))) changes.push(...decided);
    else pass.stuck.add("singleton", key);
  }
  yield* pass.write(changes);
}
