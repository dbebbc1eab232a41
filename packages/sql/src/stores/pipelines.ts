import {
  cancelPipeline,
  type Flow,
  type Pipeline,
  type PipelineStore,
  pipelineNudge,
  revivePipeline,
} from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import type { ScriptRunner } from "../executor/script-runner.js";
import { codes } from "../schema/job-rows.js";
import { batchOf } from "../statements/batch.js";
import type { Session } from "../statements/session.js";
import { nothing, sql } from "../statements/sql.js";
import { lockUnsuccessful, retry } from "../verbs/administer.js";
import { withinBytes } from "../verbs/payloads.js";
import { pipelineColumns, recordCells, recordsFrom, toPipeline, writePipeline } from "../verbs/pipelines.js";
import { nudge } from "../verbs/signals.js";
import { startPipelines } from "../verbs/start-pipelines.js";

export function* changePipeline(
  db: Session,
  id: string,
  decide: (pipeline: Pipeline, now: number) => Pipeline | null,
): Flow<boolean> {
  const [row] = yield* db.pick("pipelines", "id", [id], sql`${pipelineColumns(db)}, '' as input`, db.dialect.forUpdate);
  const changed = row && decide(toPipeline(row), yield* db.now());
  if (!changed) return false;
  yield* writePipeline(db, changed);
  yield* nudge(db, [pipelineNudge(id)]);
  return true;
}

export const pipelineStore = (run: Run, produce: ScriptRunner["produce"]): PipelineStore => ({
  start(starts, tx, options) {
    const kind = starts.some((start) => start.idempotency) ? "guarded" : "transaction";
    return produce(tx, kind, (db) => startPipelines(db, starts), options);
  },

  list: ({ id, name, status, before, limit }) =>
    run(id === undefined ? "report" : "read", function* (db) {
      const rows =
        yield* db.all(sql`select ${pipelineColumns(db)}, t.input, t.output from ${db.t.pipelines} t where 1 = 1
        ${id === undefined ? nothing : sql`and t.id = ${BigInt(id)}`}
        ${name === undefined ? nothing : sql`and t.name = ${name}`}
        ${status === undefined ? nothing : sql`and t.status = ${status}`}
        ${before === undefined ? nothing : sql`and t.id < ${BigInt(before)}`}
        order by t.id desc limit ${limit}`);
      return rows.map(toPipeline);
    }),

  cancelledAmong: (ids) =>
    run("read", (db) =>
      db.ids(sql`select ${db.id} from ${db.via("pipelines", "by_status")}
        where t.status = 'cancelled' and ${db.dialect.among("t.id", "id", ids)}`),
    ),

  append: (claim, pipelineId, record) =>
    run("transaction", function* (db) {
      const [job] = yield* db.pick("jobs", "id", [claim.id], sql`t.token`, db.dialect.forUpdate);
      if (String(job?.token) !== claim.token) return false;
      const batch = batchOf("pipeline_records", [[pipelineId, record] as const], recordCells);
      yield* db.run(db.dialect.upsert(batch, ["pipeline_id", "topic", "slot"], []));
      return true;
    }),

  read: (pipelineId, topic, from, limit) =>
    run("lookup", function* (db) {
      const sizes = yield* db.all(
        sql`select octet_length(body) as size ${recordsFrom(db, pipelineId, topic, from, limit)}`,
      );
      const [fitting = []] = withinBytes(sizes, (row) => Number(row.size));
      const rows = yield* db.all(sql`select body ${recordsFrom(db, pipelineId, topic, from, fitting.length)}`);
      return rows.map((row) => row.body as string);
    }),

  countRecords: (pipelineId) =>
    run("report", function* (db) {
      const rows = yield* db.all(sql`select step, count(*) as n from ${db.t.pipeline_records}
        where pipeline_id = ${BigInt(pipelineId)} and step is not null group by step`);
      return rows.map((row) => ({ step: Number(row.step), count: Number(row.n) }));
    }),

  cancel: (id) => run("transaction", (db) => changePipeline(db, id, cancelPipeline)),

  revive: (id) =>
    run("transaction", function* (db) {
      if (!(yield* changePipeline(db, id, revivePipeline))) return false;
      const ids = yield* db.ids(sql`select ${db.id} from ${db.via("finished_jobs", "by_pipeline")}
        where t.pipeline_id = ${BigInt(id)} and t.stage in (${codes("failed", "cancelled")}) order by t.id`);
      for (let i = 0; i < ids.length; i += 500) yield* retry(db, yield* lockUnsuccessful(db, ids.slice(i, i + 500)));
      return true;
    }),
});
