import type { Change, Job } from "../../backend/job.js";
import { type RowOf, tables } from "../../backend/tables.js";
import { discardNudge, effectsOf } from "../../policy/effects.js";
import { nudgesFor } from "../../policy/nudges.js";
import { compareIds, isFinal, isQueuedSingleton, twinKeyOf } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf, type JobTable } from "../db.js";
import { hintFor, mark, nudge } from "../signals.js";
import { insertJobs, keyRowsOf } from "./insert.js";
import { withPayloads } from "./payloads.js";

/** Locks jobs, waiting for them. In id order, so that two of these cannot deadlock. */
export const lockJobs = (db: Db, ids: string[]) =>
  db.jobs("jobs", { where: { id: [...new Set(ids)].sort(compareIds) }, lock: "wait" });

type MaybeTwin = Pick<Job, "name" | "singleton" | "settings" | "startedAt" | "stage">;

/** The rows of `enqueue_keys` that name those of the jobs that are queued singletons. */
export const twinKeysOf = (jobs: MaybeTwin[]) => ({
  key: jobs.filter(isQueuedSingleton).map(twinKeyOf),
  kind: "singleton",
});

/** Locks the rows of these singletons' keys, and gives the keys that it could not lock. */
export function* tryTwinKeys(db: Db, key: string[]): Flow<string[]> {
  const locked = new Set(yield* db.values("enqueue_keys", "key", { where: { key, kind: "singleton" }, lock: "skip" }));
  return key.filter((one) => !locked.has(one));
}

/**
 * A queued singleton starts or ends only with its key's row locked. An enqueue that holds that row can therefore
 * lock the job that it names, knowing that the job is there and is not running.
 */
export function* withKeysLocked<T extends MaybeTwin>(db: Db, jobs: T[]): Flow<T[]> {
  const held = new Set(yield* tryTwinKeys(db, twinKeysOf(jobs).key));
  return held.size ? jobs.filter((job) => !(isQueuedSingleton(job) && held.has(twinKeyOf(job)))) : jobs;
}

/** Locks those of the jobs that no one else has. */
export function* tryLockJobs(db: Db, ids: string[]): Flow<Job[]> {
  return yield* withKeysLocked(db, yield* db.jobs("jobs", { where: { id: ids }, lock: "skip" }));
}

type Update = Change & { after: Job };

const changeable = Object.entries(tables.jobs.fields).flatMap(([name, { derive }]) =>
  derive || name === "payload" ? [] : (name as Exclude<keyof RowOf<"jobs">, "payload">),
);

export function* updateJobs(db: Db, table: JobTable, changes: Update[]): Flow<void> {
  const differing = new Set<string>();
  for (const { before, after } of changes)
    for (const field in after) if (after[field as keyof Job] !== before[field as keyof Job]) differing.add(field);
  const changed = changeable.filter((field) => differing.has(field));
  const jobs = changes.map(({ after }) => after);
  yield* db.update(table, jobs, changed);
  const overwritten = changes.flatMap(({ after: { id }, payload }) => (payload === undefined ? [] : { id, payload }));
  yield* db.update(table, overwritten, ["payload"]);
}

function* copyToFinished(db: Db, changes: Update[]): Flow<void> {
  const jobs = changes.map(({ after }) => after);
  const replaced = new Map(changes.map(({ after, payload }) => [after.id, payload]));
  for (let i = 0; i < jobs.length; i += 1000) {
    yield* withPayloads(db, "jobs", jobs.slice(i, i + 1000), (some) => {
      for (const job of some) job.payload = replaced.get(job.id) ?? job.payload;
      return db.insert("finished_jobs", some);
    });
  }
  const keys = jobs.flatMap((job) => keyRowsOf(job.id, job, true));
  yield* db.put("job_keys", keys);
}

export function* removeKeys(db: Db, jobs: Job[]): Flow<unknown> {
  const keyed = jobs.filter((job) => job.settings.keys);
  if (!db.shortcuts.inCallersTransaction) return yield* db.delete("job_keys", { id: idsOf(keyed) });
  // By the whole primary key, or InnoDB would lock the gap into which other jobs' keys go.
  for (const { id, key } of keyed.flatMap((job) => keyRowsOf(job.id, job)))
    yield* db.delete("job_keys", { id: [id], key });
}

function* removeJobs(db: Db, changes: Change[]): Flow<void> {
  const kept = changes.filter((change): change is Update => change.after !== null);
  const gone = changes.map(({ before }) => before);
  yield* copyToFinished(db, kept);
  yield* db.delete("jobs", { id: idsOf(gone.filter((job) => !isFinal(job.stage))) });
  yield* db.delete("finished_jobs", { id: idsOf(gone.filter((job) => isFinal(job.stage))) });
  yield* db.delete("enqueue_keys", twinKeysOf(gone));
  const deleted = changes.flatMap(({ before, after }) => (after ? [] : before));
  yield* removeKeys(db, deleted);
  const notices = kept.flatMap(({ after: { id, finishedAt, queue }, notice }) =>
    notice ? { ...notice, jobId: id, createdAt: finishedAt as number, queue } : [],
  );
  yield* db.insert("failure_notices", notices);
}

/** For changes that have been written. It leaves out their nudges. */
function* storeEffects(db: Db, changes: Change[]): Flow<void> {
  const effects = effectsOf(changes);
  if (!effects) return;
  const { deadLetters, journals } = effects;
  yield* withPayloads(db, "finished_jobs", deadLetters, (some) => {
    const rows = some.map(({ row, payload }) => row(payload));
    return insertJobs(db, rows);
  });
  const now = effects.answers.length || effects.records.length ? yield* db.now() : 0;
  const [records, answers] = [effects.records.map((make) => make(now)), effects.answers.map((make) => make(now))];
  yield* db.put("history", records);
  yield* db.insert("events", answers);
  // At REPEATABLE READ, InnoDB would lock the gaps beside the journal, in which other jobs store their steps.
  if (db.shortcuts.inCallersTransaction) yield* nudge(db, journals.map(discardNudge));
  else yield* db.delete("steps", { journal: journals });
}

/** Writes what the policy decided for locked jobs, without the nudges. */
export function* writeChanges(db: Db, changes: Change[]): Flow<void> {
  const stays = (change: Change): change is Update => change.after !== null && !isFinal(change.after.stage);
  const staying = changes.filter(stays);
  for (const { before, after } of staying) {
    if (after.stage !== before.stage || after.wakeAt !== before.wakeAt || after.queue !== before.queue)
      hintFor(db, after);
  }
  if (staying.length) yield* updateJobs(db, "jobs", staying);
  const leaving = changes.filter((change) => !stays(change));
  if (leaving.length) yield* removeJobs(db, leaving);
  const marks = changes.flatMap((change) => change.marks ?? []);
  yield* mark(db, marks);
  yield* storeEffects(db, changes);
}

export function* applyChanges(db: Db, changes: Change[]): Flow<void> {
  yield* writeChanges(db, changes);
  yield* nudge(db, nudgesFor(changes));
}

/** For changes that `forgetting` has made. It leaves the jobs themselves alone. */
export function* forgetSteps(db: Db, changes: Change[]): Flow<void> {
  yield* storeEffects(db, changes);
  yield* nudge(db, nudgesFor(changes));
}
