import {
  type Action,
  administerJob,
  cancelNudge,
  cancelPipeline,
  compareIds,
  type Flow,
  isFinal,
  isQueuedSingleton,
  type Job,
  type JobEdit,
  liveStages,
  type Operations,
  revivePipeline,
  type SearchQuery,
  twinKeyOf,
  ValidationError,
} from "@strandwork/core/backend";
import type { Executor } from "../executor/executor.js";
import type { ScriptRunner } from "../executor/script-runner.js";
import { liveColumns, storedColumns, toJob, toStoredJob } from "../schema/job-rows.js";
import type { Script, Session } from "../statements/session.js";
import { raw, type Sql } from "../statements/sql.js";
import { lockUnsuccessful, retry, retryByHand, writeEdit } from "../verbs/administer.js";
import { candidates, lockForCaller, lockTwinKeys, withOwnWrites } from "../verbs/caller-locks.js";
import { applyChanges } from "../verbs/changes.js";
import { latest } from "../verbs/loads.js";
import { nudge } from "../verbs/signals.js";
import { findIds } from "./inspection.js";
import { type JobTable, overJobs } from "./job-queries.js";
import { changePipeline } from "./pipelines.js";

/** Each is locked until the caller commits. */
const mostJobs = 10_000;
const chunkSize = 500;

const tooMany = () =>
  new ValidationError(
    "tx",
    `an action in a transaction takes at most ${mostJobs} jobs. Act on fewer, or with tx: false`,
  );

function* inChunks(db: Session, query: SearchQuery, act: (ids: string[]) => Flow<number>): Flow<number> {
  if ((query.ids?.length ?? 0) > mostJobs) throw tooMany();
  const ids = (yield* candidates(db, (view) => findIds(view, query, { limit: mostJobs + 1 }))).sort(compareIds);
  if (ids.length > mostJobs) throw tooMany();
  let total = 0;
  while (ids.length) total += yield* act(ids.splice(0, chunkSize));
  return total;
}

function* read(db: Session, table: JobTable, ids: string[], lock?: Sql): Flow<Job[]> {
  return (yield* db.pick(table, "id", ids, liveColumns(db.dialect), lock)).map(toJob);
}

const stillMatching = (db: Session, query: SearchQuery, ids: string[]) =>
  findIds(db, { ...query, ids }, { limit: chunkSize });

/** Locks those of the jobs that are not claimed, and gives the ones that still match. */
function* lockMatching(db: Session, query: SearchQuery, ids: string[]): Flow<{ jobs: Job[]; claimed: string[] }> {
  const mayBe = (final: boolean) => query.stages?.some((stage) => isFinal(stage) === final) ?? true;
  const { locked: live, claimed } = yield* lockForCaller(db, "jobs", mayBe(false) ? ids : []);
  const found = new Set([...live, ...claimed]);
  const others = mayBe(true) ? ids.filter((id) => !found.has(id)) : [];
  const { locked: finished } = yield* lockForCaller(db, "finished_jobs", others);
  const matching = new Set(yield* withOwnWrites(db, (view) => stillMatching(view, query, [...live, ...finished])));
  const jobs = [
    ...(yield* read(db, "jobs", live, db.dialect.forUpdate)),
    ...(yield* read(db, "finished_jobs", finished, db.dialect.forUpdate)),
  ].filter(({ id }) => matching.has(id));
  yield* lockTwinKeys(db, jobs.filter(isQueuedSingleton).map(twinKeyOf));
  return { jobs, claimed };
}

function* requestCancels(db: Session, query: SearchQuery, ids: string[], force: boolean | undefined): Flow<number> {
  if (!ids.length) return 0;
  const jobs = yield* latest(db, function* (view) {
    return yield* read(view, "jobs", yield* stillMatching(view, query, ids));
  });
  const now = yield* db.now();
  const cancelled = jobs.filter((job) => administerJob(job, { kind: "cancel", force }, now));
  yield* nudge(
    db,
    cancelled.map((job) => cancelNudge(job, force)),
  );
  return cancelled.length;
}

const administer = (db: Session, query: SearchQuery, action: Action) =>
  inChunks(db, query, function* (ids) {
    const { jobs, claimed } = yield* lockMatching(db, query, ids);
    const now = yield* db.now();
    const changes = jobs.flatMap((job) => administerJob(job, action, now) ?? []);
    yield* applyChanges(db, changes);
    return changes.length + (action.kind === "cancel" ? yield* requestCancels(db, query, claimed, action.force) : 0);
  });

const retryMatching = (db: Session, query: SearchQuery, afresh: boolean) =>
  inChunks(db, query, function* (ids) {
    const locked = (yield* lockMatching(db, query, ids)).jobs.map(({ id }) => id);
    return yield* retryByHand(db, locked, afresh);
  });

function* edit(db: Session, id: string, given: JobEdit): Flow<boolean> {
  const [job] = (yield* lockMatching(db, {}, [id])).jobs;
  return job !== undefined && (yield* writeEdit(db, job, given));
}

function* change(db: Session, id: string, decide: typeof cancelPipeline): Flow<boolean> {
  const { locked } = yield* lockForCaller(db, "pipelines", [id]);
  return locked.length > 0 && (yield* changePipeline(db, id, decide));
}

function* cancel(db: Session, pipelineId: string): Flow<boolean> {
  // The jobs first, since the claim of one would wait for the row of a pipeline that is pending.
  yield* administer(db, { pipelineId, stages: [...liveStages] }, { kind: "cancel" });
  return yield* change(db, pipelineId, cancelPipeline);
}

function* revive(db: Session, pipelineId: string): Flow<boolean> {
  // For the same reason, one that may be pending is not locked.
  const [seen] = yield* withOwnWrites(db, (view) => view.pick("pipelines", "id", [pipelineId], raw("t.status")));
  if (seen?.status !== "halted" || !(yield* change(db, pipelineId, revivePipeline))) return false;
  yield* inChunks(db, { pipelineId, stages: ["failed", "cancelled"] }, function* (ids) {
    const { locked } = yield* lockForCaller(db, "finished_jobs", ids);
    return (yield* retry(db, yield* lockUnsuccessful(db, locked))).length;
  });
  return true;
}

function* find(db: Session, id: string) {
  const select = overJobs(db, { ids: [id] }, (table) => storedColumns(db.dialect, table));
  const row = select && (yield* db.first(select));
  return row && toStoredJob(row);
}

export function operations(executor: Executor, runner: ScriptRunner): Operations {
  const join = <T>(tx: unknown, script: Script<T>) => executor.join(tx, runner.forCaller(script), true);
  return {
    find: (id, tx) => join(tx, (db) => withOwnWrites(db, (view) => find(view, id))),
    administer: (query, action, tx) => join(tx, (db) => administer(db, query, action)),
    retry: (query, afresh, tx) => join(tx, (db) => retryMatching(db, query, afresh)),
    edit: (id, given, tx) => join(tx, (db) => edit(db, id, given)),
    cancelPipeline: (id, tx) => join(tx, (db) => cancel(db, id)),
    revivePipeline: (id, tx) => join(tx, (db) => revive(db, id)),
  };
}
