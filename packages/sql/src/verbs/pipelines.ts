import type { Flow, Pipeline, PipelineRecord, PipelineStatus, Sequel } from "@strandwork/core/backend";
import type { Row } from "../statements/queries.js";
import { numberOrNull, type Session, textOrNull } from "../statements/session.js";
import { sql } from "../statements/sql.js";

export const pipelineColumns = (db: Session) =>
  sql`${db.id}, t.name, t.status, t.run, t.created_at, t.started_at, t.finished_at, t.remove_at, t.reason, t.earlier_runs, t.plan`;

export const toPipeline = (row: Row): Pipeline => ({
  id: String(row.id),
  name: row.name as string,
  status: row.status as PipelineStatus,
  number: Number(row.run),
  createdAt: Number(row.created_at),
  startedAt: numberOrNull(row.started_at),
  finishedAt: numberOrNull(row.finished_at),
  removeAt: numberOrNull(row.remove_at),
  reason: textOrNull(row.reason),
  earlierRuns: JSON.parse(row.earlier_runs as string),
  plan: JSON.parse(row.plan as string),
  input: row.input as string,
  output: textOrNull(row.output),
});

type Fields = Omit<Pipeline, "id">;

/** What can change in a pipeline. */
export const runCells = {
  status: (pipeline: Fields) => pipeline.status,
  run: (pipeline: Fields) => pipeline.number,
  started_at: (pipeline: Fields) => pipeline.startedAt,
  finished_at: (pipeline: Fields) => pipeline.finishedAt,
  remove_at: (pipeline: Fields) => pipeline.removeAt,
  reason: (pipeline: Fields) => pipeline.reason,
  earlier_runs: (pipeline: Fields) => JSON.stringify(pipeline.earlierRuns),
  output: (pipeline: Fields) => pipeline.output,
};

export const writePipeline = (db: Session, pipeline: Pipeline) =>
  db.update("pipelines", [pipeline], { id: () => pipeline.id, ...runCells });

export const recordsFrom = (db: Session, pipelineId: string, topic: string, from: number, limit: number) =>
  sql`from ${db.t.pipeline_records} where pipeline_id = ${BigInt(pipelineId)} and topic = ${topic} and slot >= ${from}
    order by slot limit ${limit}`;

type Owned = readonly [pipelineId: string, record: PipelineRecord];

export const recordCells = {
  pipeline_id: ([pipelineId]: Owned) => pipelineId,
  topic: ([, record]: Owned) => record.topic,
  slot: ([, record]: Owned) => record.position,
  step: ([, record]: Owned) => record.step,
  body: ([, record]: Owned) => record.value,
};

export function insertRecords(db: Session, sequels: Sequel[]): Flow<void> {
  const records = sequels.flatMap(({ pipelineId, records }) => records.map((record): Owned => [pipelineId, record]));
  return db.insert("pipeline_records", records, recordCells);
}
