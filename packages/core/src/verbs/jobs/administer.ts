import type { Action, JobEdit } from "../../backend/backend.js";
import type { Job, NewJob, StoredJob } from "../../backend/job.js";
import { administerJob, editJob, mayRetry, retryOf, withoutOlderTwins } from "../../policy/administration.js";
import { forgottenBy } from "../../policy/effects.js";
import { compareIds, isFinal, stages, unsuccessful } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf } from "../db.js";
import { findIds } from "../inspection/matching.js";
import { applyChanges, forgetSteps, tryLockJobs, updateJobs } from "./changes.js";
import { createJobs } from "./create.js";
import { withPayloads } from "./payloads.js";

const tryLockFinished = (db: Db, ids: string[]) => db.jobs("finished_jobs", { where: { id: ids }, lock: "skip" });

/** It waits for no row: an application's transaction may hold one, and workers would then wait for the rest. */
export function* administer(db: Db, ids: string[], action: Action): Flow<{ changed: number; busy: string[] }> {
  const live = yield* tryLockJobs(db, ids);
  const locked = new Set(idsOf(live));
  const others = ids.filter((id) => !locked.has(id));
  const busy = yield* db.values("jobs", "id", { where: { id: others } });
  const finished = action.kind === "destroy" ? yield* tryLockFinished(db, others) : [];
  const now = yield* db.now();
  const changes = [...live, ...finished].flatMap((job) => administerJob(job, action, now) ?? []);
  yield* applyChanges(db, changes);
  return { changed: changes.length, busy };
}

export function* edit(db: Db, id: string, given: JobEdit): Flow<boolean> {
  const job = (yield* tryLockJobs(db, [id]))[0] ?? (yield* tryLockFinished(db, [id]))[0];
  return job !== undefined && (yield* writeEdit(db, job, given));
}

export function* writeEdit(db: Db, job: Job, given: JobEdit): Flow<boolean> {
  const change = editJob(job, given, yield* db.now());
  if (!change?.after) return false;
  if (isFinal(job.stage)) yield* updateJobs(db, "finished_jobs", [{ ...change, after: change.after }]);
  else yield* applyChanges(db, [change]);
  return true;
}

/** Locks those of the jobs that are failed or cancelled, and gives them in id order. */
export function* lockUnsuccessful(db: Db, ids: string[]): Flow<Job[]> {
  const where = { id: ids.toSorted(compareIds), stage: unsuccessful };
  return (yield* db.jobs("finished_jobs", { where, lock: "wait" })).sort((a, b) => compareIds(a.id, b.id));
}

/** Enqueues jobs that `lockUnsuccessful` gave. Gives the ids of those that went in. */
export function* retry(db: Db, jobs: Job[], again: (job: StoredJob, now: number) => NewJob = retryOf): Flow<string[]> {
  const retried: string[] = [];
  yield* withPayloads(db, "finished_jobs", jobs, function* (some) {
    const now = yield* db.now();
    const enqueues = some.map((job) => again(job, now));
    const results = yield* createJobs(db, enqueues);
    const wentIn = (_: unknown, i: number) => results[i]?.outcome === "inserted";
    const forgotten = some.map((job, i) => forgottenBy(job, enqueues[i] as NewJob)).filter(wentIn);
    yield* forgetSteps(db, forgotten.flat());
    retried.push(...idsOf(some.filter(wentIn)));
  });
  return retried;
}

export function* retryByHand(db: Db, ids: string[], afresh = false): Flow<number> {
  const jobs = yield* lockUnsuccessful(db, ids);
  const callers = [...new Set(jobs.flatMap((job) => job.settings.caller?.id ?? []))];
  const mayRun = { ids: callers, stages: stages.filter((stage) => stage !== "completed") };
  const open = new Set<unknown>(
    callers.length ? yield* db.latest((view) => findIds(view, mayRun, { limit: callers.length })) : [],
  );
  const retriable = jobs.filter((job) => mayRetry(job, open.has(job.settings.caller?.id), afresh));
  return (yield* retry(db, withoutOlderTwins(retriable), (job, now) => retryOf(job, now, afresh))).length;
}
