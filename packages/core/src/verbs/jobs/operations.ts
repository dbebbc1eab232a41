import type { Action } from "../../backend/backend.js";
import type { JobQuery } from "../../backend/inspection.js";
import type { Job } from "../../backend/job.js";
import type { Operations } from "../../backend/operations.js";
import { ValidationError } from "../../errors.js";
import { administerJob } from "../../policy/administration.js";
import { cancelNudge } from "../../policy/admission/cancels.js";
import { cancelPipeline, revivePipeline } from "../../policy/pipeline.js";
import { compareIds, isFinal, liveStages, unsuccessful } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf, type Script } from "../db.js";
import { findIds, readJobs } from "../inspection/matching.js";
import { changePipeline } from "../pipelines/pipelines.js";
import { nudge } from "../signals.js";
import type { Transactions } from "../transactions.js";
import { lockUnsuccessful, retry, retryByHand, writeEdit } from "./administer.js";
import { lockForCaller, lockTwinKeys } from "./caller-locks.js";
import { applyChanges, twinKeysOf } from "./changes.js";

/** Each is locked until the caller commits. */
const mostJobs = 10_000;
const chunkSize = 500;

const tooMany = () =>
  new ValidationError(
    "tx",
    `an action in a transaction takes at most ${mostJobs} jobs. Act on fewer, or with tx: false`,
  );

const withOwnWrites = <T>(db: Db, read: Script<T>) => db.shortcuts.withOwnWrites?.(read) ?? read(db);

function* inChunks(db: Db, query: JobQuery, act: (ids: string[]) => Flow<number>): Flow<number> {
  if ((query.ids?.length ?? 0) > mostJobs) throw tooMany();
  const find: Script<string[]> = (view) => findIds(view, query, { limit: mostJobs + 1 });
  const ids = (yield* db.shortcuts.candidates?.(find) ?? find(db)).sort(compareIds);
  if (ids.length > mostJobs) throw tooMany();
  let total = 0;
  while (ids.length) total += yield* act(ids.splice(0, chunkSize));
  return total;
}

const stillMatching = (db: Db, query: JobQuery, ids: string[]) => findIds(db, { ...query, ids }, { limit: chunkSize });

/** Locks those of the jobs that are not claimed, and gives the ones that still match. */
function* lockMatching(db: Db, query: JobQuery, ids: string[]): Flow<{ jobs: Job[]; claimed: string[] }> {
  const mayBe = (final: boolean) => query.stages?.some((stage) => isFinal(stage) === final) ?? true;
  const { locked: live, claimed } = yield* lockForCaller(db, "jobs", mayBe(false) ? ids : []);
  const found = new Set([...live, ...claimed]);
  const others = mayBe(true) ? ids.filter((id) => !found.has(id)) : [];
  const { locked: finished } = yield* lockForCaller(db, "finished_jobs", others);
  const matching = new Set(yield* withOwnWrites(db, (view) => stillMatching(view, query, [...live, ...finished])));
  const jobs = [
    ...(yield* db.jobs("jobs", { where: { id: live }, lock: "wait" })),
    ...(yield* db.jobs("finished_jobs", { where: { id: finished }, lock: "wait" })),
  ].filter(({ id }) => matching.has(id));
  yield* lockTwinKeys(db, twinKeysOf(jobs).key);
  return { jobs, claimed };
}

function* requestCancels(db: Db, query: JobQuery, ids: string[], force: boolean | undefined): Flow<number> {
  if (!ids.length) return 0;
  const jobs = yield* db.latest(function* (view) {
    return yield* view.jobs("jobs", { where: { id: yield* stillMatching(view, query, ids) } });
  });
  const now = yield* db.now();
  const nudges = jobs
    .filter((job) => administerJob(job, { kind: "cancel", force }, now))
    .map((job) => cancelNudge(job, force));
  yield* nudge(db, nudges);
  return nudges.length;
}

const administer = (db: Db, query: JobQuery, action: Action) =>
  inChunks(db, query, function* (ids) {
    const { jobs, claimed } = yield* lockMatching(db, query, ids);
    const now = yield* db.now();
    const changes = jobs.flatMap((job) => administerJob(job, action, now) ?? []);
    yield* applyChanges(db, changes);
    return changes.length + (action.kind === "cancel" ? yield* requestCancels(db, query, claimed, action.force) : 0);
  });

function* change(db: Db, id: string, decide: typeof cancelPipeline): Flow<boolean> {
  const { locked } = yield* lockForCaller(db, "pipelines", [id]);
  return locked.length > 0 && (yield* changePipeline(db, id, decide));
}

export const operations = (run: Transactions): Operations => ({
  find: (id, tx) =>
    run.join(tx, function* (db) {
      return (yield* withOwnWrites(db, (view) => readJobs(view, { ids: [id] })))[0];
    }),

  administer: (query, action, tx) => run.join(tx, (db) => administer(db, query, action)),

  retry: (query, afresh, tx) =>
    run.join(tx, (db) =>
      inChunks(db, query, function* (ids) {
        return yield* retryByHand(db, idsOf((yield* lockMatching(db, query, ids)).jobs), afresh);
      }),
    ),

  edit: (id, given, tx) =>
    run.join(tx, function* (db) {
      const [job] = (yield* lockMatching(db, {}, [id])).jobs;
      return job !== undefined && (yield* writeEdit(db, job, given));
    }),

  cancelPipeline: (pipelineId, tx) =>
    run.join(tx, function* (db) {
      // The jobs first, since the claim of one would wait for the row of a pipeline that is pending.
      yield* administer(db, { pipelineId, stages: liveStages }, { kind: "cancel" });
      return yield* change(db, pipelineId, cancelPipeline);
    }),

  revivePipeline: (pipelineId, tx) =>
    run.join(tx, function* (db) {
      // For the same reason, one that may be pending is not locked.
      const [status] = yield* withOwnWrites(db, (view) =>
        view.values("pipelines", "status", { where: { id: pipelineId } }),
      );
      if (status !== "halted" || !(yield* change(db, pipelineId, revivePipeline))) return false;
      yield* inChunks(db, { pipelineId, stages: [...unsuccessful] }, function* (ids) {
        const { locked } = yield* lockForCaller(db, "finished_jobs", ids);
        return (yield* retry(db, yield* lockUnsuccessful(db, locked))).length;
      });
      return true;
    }),
});
