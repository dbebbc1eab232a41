import type { Pipeline, PipelineStore } from "../../backend/pipelines.js";
import { cancelPipeline, pipelineNudge, revivePipeline } from "../../policy/pipeline.js";
import { compareIds } from "../../policy/stages.js";
import { chunks, groupBy } from "../../support/collections.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";
import { lockUnsuccessful, retry } from "../jobs/administer.js";
import { withinBytes } from "../jobs/payloads.js";
import { nudge } from "../signals.js";
import type { Transactions } from "../transactions.js";
import { failuresOf, readRuns, recordsFrom, runFields } from "./rows.js";
import { startPipelines } from "./start.js";

export function* changePipeline(
  db: Db,
  id: string,
  decide: (pipeline: Pipeline, now: number) => Pipeline | null,
): Flow<boolean> {
  const [pipeline] = yield* readRuns(db, [id], "wait");
  const changed = pipeline && decide(pipeline, yield* db.now());
  if (!changed) return false;
  yield* db.update("pipelines", [changed], runFields);
  yield* nudge(db, [pipelineNudge(id)]);
  return true;
}

export const pipelineStore = (run: Transactions): PipelineStore => ({
  start(starts, tx, options) {
    const guarded = starts.some((start) => start.idempotency);
    return run.produce(tx, guarded, (db) => startPipelines(db, starts), options);
  },

  list: ({ id, name, status, before, limit }) =>
    run.read(id === undefined ? "report" : "read", function* (db) {
      if (id !== undefined && before !== undefined && compareIds(id, before) >= 0) return [];
      const index = status && id === undefined ? "by_status" : undefined;
      return yield* db.find("pipelines", {
        index,
        where: { status, id: id ?? { lt: before }, name },
        descending: true,
        limit,
      });
    }),

  cancelledAmong: (id) =>
    run.read("read", (db) => db.values("pipelines", "id", { index: "by_status", where: { status: "cancelled", id } })),

  append: ({ id, token }, pipelineId, record) =>
    run.write("transaction", function* (db) {
      if ((yield* db.values("jobs", "token", { where: { id }, lock: "wait" }))[0] !== token) return false;
      yield* db.lockKeys("pipeline_records", [{ ...record, pipelineId }]);
      return true;
    }),

  read: (pipelineId, topic, from, limit) =>
    run.read("lookup", function* (db) {
      const read = (count: number, maxBytes?: number) =>
        db.sized("pipeline_records", { ...recordsFrom(pipelineId, topic, from, count), fields: ["value"] }, maxBytes);
      const [fitting = []] = withinBytes(yield* read(limit, 0), ({ bytes }) => bytes);
      return (yield* read(fitting.length)).map(({ value }) => value as string);
    }),

  countRecords: (pipelineId) =>
    run.read("report", function* (db) {
      const steps = yield* db.values("pipeline_records", "pipelineStep", { where: { pipelineId, pipelineStep: {} } });
      return Array.from(groupBy(steps, Number), ([pipelineStep, { length }]) => ({ pipelineStep, count: length }));
    }),

  cancel: (id) => run.write("transaction", (db) => changePipeline(db, id, cancelPipeline)),

  revive: (id) =>
    run.write("transaction", function* (db) {
      if (!(yield* changePipeline(db, id, revivePipeline))) return false;
      const ids = (yield* db.values("finished_jobs", "id", failuresOf(id))).sort(compareIds);
      for (const some of chunks(ids, 500)) yield* retry(db, yield* lockUnsuccessful(db, some));
      return true;
    }),
});
