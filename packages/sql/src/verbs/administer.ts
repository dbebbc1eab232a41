import {
  type Action,
  administerJob,
  compareIds,
  editJob,
  type Flow,
  forgottenBy,
  isFinal,
  type Job,
  type JobEdit,
  mayRetry,
  type NewJob,
  retryOf,
  type Stage,
  type StoredJob,
  twinKeyOf,
  withoutOlderTwins,
} from "@strandwork/core/backend";
import { codes, jobCells, liveColumns, stageOf, toJob } from "../schema/job-rows.js";
import type { Session } from "../statements/session.js";
import { sql } from "../statements/sql.js";
import { applyChanges, tryLockJobs, updateJobs } from "./changes.js";
import { createJobs } from "./create.js";
import { forgetSteps } from "./effects.js";
import { latest } from "./loads.js";
import { withPayloads } from "./payloads.js";

/** It waits for no row: an application's transaction may hold one, and workers would then wait for the rest. */
export function* administer(db: Session, ids: string[], action: Action): Flow<{ changed: number; busy: string[] }> {
  const { dialect } = db;
  const live = yield* tryLockJobs(db, ids);
  const locked = new Set(live.map((job) => job.id));
  const others = ids.filter((id) => !locked.has(id));
  const busy = (yield* db.pick("jobs", "id", others, db.id)).map((row) => String(row.id));
  const finished =
    action.kind === "destroy"
      ? yield* db.pick("finished_jobs", "id", others, liveColumns(dialect), dialect.skipLocked)
      : [];
  const now = yield* db.now();
  const changes = [...live, ...finished.map(toJob)].flatMap((job) => administerJob(job, action, now) ?? []);
  yield* applyChanges(db, changes);
  return { changed: changes.length, busy };
}

export function* edit(db: Session, id: string, given: JobEdit): Flow<boolean> {
  const [live] = yield* tryLockJobs(db, [id]);
  const [finished] = live
    ? []
    : yield* db.pick("finished_jobs", "id", [id], liveColumns(db.dialect), db.dialect.skipLocked);
  const job = live ?? (finished && toJob(finished));
  return job !== undefined && (yield* writeEdit(db, job, given));
}

export function* writeEdit(db: Session, job: Job, given: JobEdit): Flow<boolean> {
  const change = editJob(job, given, yield* db.now());
  if (!change?.after) return false;
  if (isFinal(job.stage)) yield* updateJobs(db, "finished_jobs", [{ ...change, after: change.after }]);
  else yield* applyChanges(db, [change]);
  return true;
}

/** Locks those of the jobs that are failed or cancelled, and gives them in id order. */
export function* lockUnsuccessful(db: Session, ids: string[]): Flow<Job[]> {
  const lock = sql`and t.stage in (${codes("failed", "cancelled")}) ${db.dialect.forUpdate}`;
  const rows = yield* db.pick("finished_jobs", "id", ids.toSorted(compareIds), liveColumns(db.dialect), lock);
  return rows.map(toJob).sort((a, b) => compareIds(a.id, b.id));
}

type Again = (job: StoredJob, now: number) => NewJob;

/** Enqueues jobs that `lockUnsuccessful` gave. Gives those that went in. */
export function* retry(db: Session, jobs: Job[], again: Again = retryOf): Flow<Job[]> {
  const retried = new Set<string>();
  yield* withPayloads(db, "finished_jobs", jobs, function* (some) {
    for (const id of yield* enqueueAgain(db, some, again)) retried.add(id);
  });
  return jobs.filter(({ id }) => retried.has(id));
}

export function* retryByHand(db: Session, ids: string[], afresh = false): Flow<number> {
  const jobs = yield* lockUnsuccessful(db, ids);
  const callers = [...new Set(jobs.flatMap((job) => job.settings.caller?.id ?? []))];
  const stagesIn = (table: "jobs" | "finished_jobs") =>
    sql`select ${db.id}, t.stage from ${db.dialect.pick(table, "id", callers)}`;
  // In one statement, since a caller may be moving from one table to the other.
  const both = () => sql`${stagesIn("jobs")} union all ${stagesIn("finished_jobs")}`;
  const rows = callers.length ? yield* latest(db, (view) => view.all(both())) : [];
  const stages = new Map<unknown, Stage>(rows.map((row) => [String(row.id), stageOf(row.stage)]));
  const retriable = jobs.filter((job) => mayRetry(job, stages.get(job.settings.caller?.id), afresh));
  const retried = yield* retry(db, withoutOlderTwins(retriable), (job, now) => retryOf(job, now, afresh));
  return retried.length;
}

/** Each new row is given its job's old id. Its place stays the new one. */
function* enqueueAgain(db: Session, jobs: StoredJob[], again: Again): Flow<string[]> {
  const now = yield* db.now();
  const enqueues = jobs.map((job) => again(job, now));
  const results = yield* createJobs(db, enqueues);
  const forgotten = jobs.flatMap((job, i) =>
    results[i]?.outcome === "inserted" ? forgottenBy(job, enqueues[i] as NewJob) : [],
  );
  if (forgotten.length) yield* forgetSteps(db, forgotten);
  const retried = jobs.flatMap((job, i) => (results[i]?.outcome === "inserted" ? [{ job, drawn: results[i].id }] : []));
  yield* db.update("jobs", retried, {
    id: ({ drawn }) => drawn,
    place: ({ drawn }) => drawn,
    created_at: ({ job }) => job.createdAt,
    errors: ({ job }) => jobCells.errors(job),
  });
  for (const { job, drawn } of retried) {
    const renumber = sql`set id = ${BigInt(job.id)} where id = ${BigInt(drawn)}`;
    yield* db.run(sql`update ${db.t.jobs} ${renumber}`);
    // By the whole primary key, as in `removeKeys`.
    for (const { key } of job.settings.keys ?? [])
      yield* db.run(sql`update ${db.t.job_keys} ${renumber} and name = ${key}`);
  }
  const singletons = retried.map(({ job }) => job).filter((job) => job.singleton !== null);
  yield* db.upsert("singletons", singletons, { name: twinKeyOf, job_id: (job) => job.id });
  yield* db.remove(
    "finished_jobs",
    "id",
    retried.map(({ job }) => job.id),
  );
  return retried.map(({ job }) => job.id);
}
