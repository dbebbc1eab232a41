import type { PipelineGateStore } from "@strandwork/core/backend";
import { codes, storedColumns, toJob } from "../schema/job-rows.js";
import { driven, numberOrNull, type Session, textOrNull } from "../statements/session.js";
import { sql } from "../statements/sql.js";
import { Insertion } from "./create.js";
import { pipelineColumns, recordsFrom, toPipeline, writePipeline } from "./pipelines.js";

export function pipelineGates(db: Session): PipelineGateStore {
  const { dialect, t } = db;
  const fanIn = (pipelineId: string, topic: string) =>
    sql`where pipeline_id = ${BigInt(pipelineId)} and topic = ${topic}`;
  return {
    get: driven(function* (ids) {
      // Without the input and output, which may be large. Only a run that has no output yet is written back.
      return (yield* db.pick("pipelines", "id", ids, sql`${pipelineColumns(db)}, '' as input`)).map(toPipeline);
    }),
    end: driven(function* (pipeline) {
      const [row] = yield* db.pick(
        "pipelines",
        "id",
        [pipeline.id],
        sql`t.run, t.status, t.started_at`,
        dialect.skipLocked,
      );
      const open = Number(row?.run) === pipeline.number && (row?.status === "pending" || row?.status === "in_progress");
      if (open) yield* writePipeline(db, { ...pipeline, startedAt: numberOrNull(row?.started_at) });
      return open;
    }),
    fanIn: driven(function* (pipelineId, topic) {
      const row = yield* db.first(sql`select width, arrived, job from ${t.fan_ins} ${fanIn(pipelineId, topic)}`);
      return row
        ? {
            pipelineId,
            topic,
            width: Number(row.width),
            arrived: Number(row.arrived),
            job: JSON.parse(row.job as string),
          }
        : null;
    }),
    positions: driven(function* (pipelineId, topic, from, limit) {
      return (yield* db.all(sql`select slot ${recordsFrom(db, pipelineId, topic, from, limit)}`)).map((row) =>
        Number(row.slot),
      );
    }),
    advance: driven(function* ({ pipelineId, topic, arrived, width }) {
      const write =
        arrived === width ? sql`delete from ${t.fan_ins}` : sql`update ${t.fan_ins} set arrived = ${arrived}`;
      yield* db.run(sql`${write} ${fanIn(pipelineId, topic)}`);
    }),
    firstValue: driven(function* (pipelineId, topic) {
      return textOrNull((yield* db.first(sql`select body ${recordsFrom(db, pipelineId, topic, 0, 1)}`))?.body);
    }),
    // From the newest, since the dead rows of finished branches gather at the other end.
    liveJobs: driven((pipelineId, limit) =>
      db.ids(sql`select ${db.id} from ${db.via("jobs", "by_pipeline")}
        where t.pipeline_id = ${BigInt(pipelineId)} order by t.pipeline_id desc, t.id desc limit ${limit}`),
    ),
    // Nudges have no index by key, so this asks whether there is an arrival that no nudge has yet had counted.
    isNudged: driven(function* (prefix) {
      const arrival =
        yield* db.first(sql`select 1 as found from ${t.fan_ins} f where f.pipeline_id = ${BigInt(prefix.slice(0, -1))}
        and (select count(*) from ${t.pipeline_records} r
          where r.pipeline_id = f.pipeline_id and r.topic = f.topic and r.slot = f.arrived) > 0 limit 1`);
      return arrival !== undefined;
    }),
    firstFailure: driven(function* (pipelineId) {
      const [id] = yield* db.ids(sql`select ${db.id} from ${db.via("finished_jobs", "by_pipeline")}
        where t.pipeline_id = ${BigInt(pipelineId)} and t.stage in (${codes("failed", "cancelled")}) order by t.id limit 1`);
      const [row] = yield* db.pick("finished_jobs", "id", id ? [id] : [], storedColumns(dialect, "finished_jobs"));
      return row ? toJob(row) : null;
    }),
    insert: driven(function* (rows) {
      yield* new Insertion(rows, []).run(db);
    }),
  };
}
