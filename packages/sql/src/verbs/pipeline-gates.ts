import { type Flow, outputTopic, type Pipeline, type PipelineGateStore } from "@strandwork/core/backend";
import { codes, storedColumns, toJob } from "../schema/job-rows.js";
import { isUnwinding } from "../schema/step-rows.js";
import type { Row } from "../statements/queries.js";
import { driven, numberOrNull, type Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { Insertion } from "./insertion.js";
import { pipelineColumns, recordsFrom, runCells, toPipeline, writePipeline } from "./pipelines.js";

/** Locks those of the pipelines that no one else has. Gives, by id, the rows that are still in the same run and not ended. */
function* lockOpen(db: Session, pipelines: Pipeline[]): Flow<Map<string, Row>> {
  const runs = new Map(pipelines.map(({ id, number }) => [id, number]));
  const columns = sql`${db.id}, t.run, t.status, t.started_at`;
  const rows = yield* db.pick("pipelines", "id", [...runs.keys()], columns, db.dialect.skipLocked);
  const isOpen = (row: Row) =>
    Number(row.run) === runs.get(String(row.id)) && (row.status === "pending" || row.status === "in_progress");
  return new Map(rows.filter(isOpen).map((row) => [String(row.id), row]));
}

/** Nudges have no index by key, so this finds an arrival that no nudge has yet had counted. */
const uncountedArrival = ({ t }: Session, pipelineId: Sql) =>
  sql`select 1 as found from ${t.fan_ins} f where f.pipeline_id = ${pipelineId}
    and (select count(*) from ${t.pipeline_records} r
      where r.pipeline_id = f.pipeline_id and r.topic = f.topic and r.slot = f.arrived) > 0 limit 1`;

function concluding(db: Session): Pick<PipelineGateStore, "idle" | "complete"> {
  const { dialect, t } = db;
  // Given a plain `=`, PostgreSQL may walk all jobs by id, if its statistics are from one wide pipeline.
  const isOwn = raw(dialect.seeksByRow ? "j.pipeline_id between t.id and t.id" : "j.pipeline_id = t.id");
  return {
    idle: driven(function* (ids) {
      const failure = sql`select 1 from ${t.finished_jobs} j ${dialect.index("finished_jobs", "by_pipeline")}
        where j.pipeline_id = t.id and j.stage in (${codes("failed", "cancelled")}) limit 1`;
      const liveJob = sql`select 1 from ${t.jobs} j ${dialect.index("jobs", "by_pipeline")}
        where ${isOwn} order by j.pipeline_id desc, j.id desc limit 1`;
      const isIdle = sql`and (${liveJob}) is null and (${uncountedArrival(db, raw("t.id"))}) is null`;
      const rows = yield* db.pick("pipelines", "id", ids, sql`${db.id}, (${failure}) as failed`, isIdle);
      return rows.map((row) => ({ id: String(row.id), failed: row.failed !== null }));
    }),
    complete: driven(function* (pipelines) {
      const open = yield* lockOpen(db, pipelines);
      const { status, finished_at, remove_at } = runCells;
      // Copied within the database, since the outputs together may be large.
      const output = sql`(select r.body from ${t.pipeline_records} r
        where r.pipeline_id = t.id and r.topic = ${outputTopic} and r.slot = 0)`;
      const ending = pipelines.filter(({ id }) => open.has(id));
      yield* db.update("pipelines", ending, { id: ({ id }) => id, status, finished_at, remove_at, output });
      return [...open.keys()];
    }),
  };
}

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
      const row = (yield* lockOpen(db, [pipeline])).get(pipeline.id);
      if (row) yield* writePipeline(db, { ...pipeline, startedAt: numberOrNull(row.started_at) });
      return row !== undefined;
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
    // From the newest, since the dead rows of finished branches gather at the other end.
    liveJobs: driven((pipelineId, limit) =>
      db.ids(sql`select ${db.id} from ${db.via("jobs", "by_pipeline")}
        where t.pipeline_id = ${BigInt(pipelineId)} and not ${isUnwinding(dialect)}
        order by t.pipeline_id desc, t.id desc limit ${limit}`),
    ),
    firstFailure: driven(function* (pipelineId) {
      const [id] = yield* db.ids(sql`select ${db.id} from ${db.via("finished_jobs", "by_pipeline")}
        where t.pipeline_id = ${BigInt(pipelineId)} and t.stage in (${codes("failed", "cancelled")}) order by t.id limit 1`);
      const [row] = yield* db.pick("finished_jobs", "id", id ? [id] : [], storedColumns(dialect, "finished_jobs"));
      return row ? toJob(row) : null;
    }),
    insert: driven(function* (rows) {
      yield* new Insertion(rows, []).run(db);
    }),
    ...concluding(db),
  };
}
