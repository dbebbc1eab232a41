import {
  type Change,
  compareIds,
  type Flow,
  isFinal,
  isQueuedSingleton,
  type Job,
  nudgesFor,
  twinKeyOf,
} from "@strandwork/core/backend";
import { finishedCells, jobCells, liveColumns, toJob } from "../schema/job-rows.js";
import { numberOrNull, type Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { storeEffects } from "./effects.js";
import { withPayloads } from "./payloads.js";
import { hintFor, mark, nudge } from "./signals.js";

/** Locks jobs, waiting for them. In id order, so that two of these cannot deadlock. */
export function* lockJobs(db: Session, ids: string[]): Flow<Job[]> {
  const rows = yield* db.pick(
    "jobs",
    "id",
    [...new Set(ids)].sort(compareIds),
    liveColumns(db.dialect),
    db.dialect.forUpdate,
  );
  return rows.map(toJob);
}

/**
 * A queued singleton starts or ends only with its key's row locked. An enqueue that holds that row can therefore
 * lock the job that it names, knowing that the job is there and is not running.
 */
export function* withKeysLocked<T extends Pick<Job, "name" | "singleton" | "settings" | "startedAt" | "stage">>(
  db: Session,
  jobs: T[],
): Flow<T[]> {
  const keys = jobs.filter(isQueuedSingleton).map(twinKeyOf);
  if (!keys.length) return jobs;
  const locked = new Set(
    (yield* db.pick("singletons", "name", keys, sql`t.name`, db.dialect.skipLocked)).map((row) => row.name),
  );
  return jobs.filter((job) => !isQueuedSingleton(job) || locked.has(twinKeyOf(job)));
}

/** Locks those of the jobs that no one else has. */
export function* tryLockJobs(db: Session, ids: string[]): Flow<Job[]> {
  const rows = yield* db.pick("jobs", "id", ids, liveColumns(db.dialect), db.dialect.skipLocked);
  return yield* withKeysLocked(db, rows.map(toJob));
}

type Update = Change & { after: Job };

export function* updateJobs(db: Session, table: "jobs" | "finished_jobs", changes: Update[]): Flow<void> {
  const changed = Object.entries(jobCells).filter(([, cell]) =>
    changes.some(({ before, after }) => cell(before) !== cell(after)),
  );
  const cells = Object.fromEntries(changed.map(([name, cell]) => [name, (change: Update) => cell(change.after)]));
  const id = (change: Update) => change.before.id;
  // MySQL has a place written out only for a job that was inserted with its strand.
  if ("strand" in cells) cells.place = (change) => change.after.position;
  if (changed.length) yield* db.update(table, changes, { id, ...cells });
  const overwritten = changes.filter((change) => change.payload !== undefined);
  yield* db.update(table, overwritten, { id, payload: (change) => change.payload as string });
}

function* copyToFinished(db: Session, changes: Change[]): Flow<void> {
  const jobs = changes.flatMap(({ after, payload }) => (after ? { ...after, newPayload: payload } : []));
  for (let i = 0; i < jobs.length; i += 1000) {
    yield* withPayloads(db, "jobs", jobs.slice(i, i + 1000), (some) =>
      db.insert("finished_jobs", some, { ...finishedCells, payload: (job) => job.newPayload ?? job.payload }),
    );
  }
}

function* removeKeys(db: Session, jobs: Job[]): Flow<void> {
  const ids = jobs.map((job) => job.id);
  if (!db.inCallersTransaction) return yield* db.remove("job_keys", "id", ids);
  // By the whole primary key, or InnoDB would lock the gap into which other jobs' keys go.
  for (const { id, settings } of jobs) {
    for (const { key } of settings.keys ?? [])
      yield* db.run(sql`delete from ${db.t.job_keys} where id = ${BigInt(id)} and name = ${key}`);
  }
}

/** Writes what core decided for locked jobs, without the nudges. */
export function* writeChanges(db: Session, changes: Change[]): Flow<void> {
  const stays = (change: Change): change is Update => change.after !== null && !isFinal(change.after.stage);
  const staying = changes.filter(stays);
  const leaving = changes.filter((change) => !stays(change));
  const gone = leaving.map((change) => change.before);
  for (const { before, after } of staying) {
    if (after.stage !== before.stage || after.wakeAt !== before.wakeAt || after.queue !== before.queue)
      hintFor(db, after);
  }
  if (staying.length) yield* updateJobs(db, "jobs", staying);
  yield* copyToFinished(db, leaving);
  yield* db.remove(
    "jobs",
    "id",
    gone.filter((job) => !isFinal(job.stage)).map((job) => job.id),
  );
  yield* db.remove(
    "finished_jobs",
    "id",
    gone.filter((job) => isFinal(job.stage)).map((job) => job.id),
  );
  yield* db.remove("singletons", "name", gone.filter(isQueuedSingleton).map(twinKeyOf));
  yield* removeKeys(
    db,
    gone.filter((job) => job.settings.keys && !isFinal(job.stage)),
  );
  yield* db.insert(
    "failure_notices",
    leaving.flatMap(({ after, notice }) => (after && notice ? { job: after, ...notice } : [])),
    {
      job_id: ({ job }) => job.id,
      created_at: ({ job }) => job.finishedAt,
      queue: ({ job }) => job.queue,
      name: ({ name }) => name,
      owner: ({ owner }) => owner,
      token: ({ token }) => numberOrNull(token),
      takes: ({ takes }) => takes,
    },
  );
  yield* mark(
    db,
    changes.flatMap((change) => change.marks ?? []),
  );
  yield* storeEffects(db, changes);
}

export function* applyChanges(db: Session, changes: Change[]): Flow<void> {
  yield* writeChanges(db, changes);
  yield* nudge(db, nudgesFor(changes));
}

/** For the marks of one key. The sum keeps the planner off the index by time, through which it would read every key's. */
export const isUnexpired = (alias: string, now: Sql | number) => sql`${raw(alias)}.expires_at + 0 > ${now}`;

/** A pause is a mark, whose expiry wakes admission as that of any other does. */
export function pausesOf(db: Session, keys: string[] | undefined): Sql {
  const { now, among } = db.dialect;
  return keys
    ? sql`from ${db.via("marks", "by_key")} where t.kind = 'pause' and ${among("t.name", "key", keys)} and ${isUnexpired("t", now)}`
    : sql`from ${db.via("marks", "by_time")} where t.kind = 'pause' and t.expires_at > ${now}`;
}
