import {
  type Action,
  administerJob,
  compareIds,
  type Flow,
  type Job,
  retryOf,
  type StoredJob,
} from "@strandwork/core/backend";
import { codes, jobCells, liveColumns, toJob } from "../schema/job-rows.js";
import type { Session } from "../statements/session.js";
import { sql } from "../statements/sql.js";
import { applyChanges, tryLockJobs } from "./changes.js";
import { createJobs } from "./create.js";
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

/** Enqueues failed and cancelled jobs afresh. Says how many went in. */
export function* retry(db: Session, ids: string[], accept: (job: Job) => boolean): Flow<number> {
  const lock = sql`and t.stage in (${codes("failed", "cancelled")}) ${db.dialect.forUpdate}`;
  const rows = yield* db.pick("finished_jobs", "id", ids.toSorted(compareIds), liveColumns(db.dialect), lock);
  const jobs = rows
    .map(toJob)
    .filter(accept)
    .sort((a, b) => compareIds(a.id, b.id));
  let retried = 0;
  yield* withPayloads(db, "finished_jobs", jobs, function* (some) {
    retried += yield* enqueueAgain(db, some);
  });
  return retried;
}

/** Each new row is given its job's old id. Its place stays the new one. */
function* enqueueAgain(db: Session, jobs: StoredJob[]): Flow<number> {
  const now = yield* db.now();
  const results = yield* createJobs(
    db,
    jobs.map((job) => retryOf(job, now)),
  );
  const retried = jobs.flatMap((job, i) => (results[i]?.outcome === "inserted" ? [{ job, drawn: results[i].id }] : []));
  // A worker of the first release leaves these behind.
  yield* db.remove(
    "job_keys",
    "id",
    retried.flatMap(({ job }) => (job.settings.keys ? job.id : [])),
  );
  yield* db.update("jobs", retried, {
    id: ({ drawn }) => drawn,
    place: ({ drawn }) => drawn,
    created_at: ({ job }) => job.createdAt,
    errors: ({ job }) => jobCells.errors(job),
  });
  for (const { job, drawn } of retried) {
    for (const table of job.settings.keys ? [db.t.jobs, db.t.job_keys] : [db.t.jobs])
      yield* db.run(sql`update ${table} set id = ${BigInt(job.id)} where id = ${BigInt(drawn)}`);
  }
  const singletons = retried.map(({ job }) => job).filter((job) => job.singleton !== null);
  yield* db.upsert("singletons", singletons, { name: (job) => job.singleton, job_id: (job) => job.id });
  yield* db.remove(
    "finished_jobs",
    "id",
    retried.map(({ job }) => job.id),
  );
  return retried.length;
}
