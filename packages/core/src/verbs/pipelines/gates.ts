import type { PipelineGateStore } from "../../backend/gate-store.js";
import type { Pipeline } from "../../backend/pipelines.js";
import { isUnderWay, outputTopic } from "../../policy/pipeline.js";
import { compareIds, unsuccessful } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, driven, idsOf } from "../db.js";
import { insertJobs } from "../jobs/insert.js";
import { mostBytesRead } from "../jobs/payloads.js";
import { failuresOf, readRuns, recordsFrom, runFields } from "./rows.js";

/** Locks those of the pipelines that no one else has, and gives the ones that are still in the same run and not ended. */
function* lockOpen(db: Db, pipelines: Pipeline[]): Flow<Pipeline[]> {
  const byId = new Map(pipelines.map((pipeline) => [pipeline.id, pipeline]));
  const rows = yield* db.find("pipelines", {
    where: { id: [...byId.keys()] },
    fields: ["id", "number", "status", "startedAt"],
    lock: "skip",
  });
  return rows.flatMap((row) => {
    const pipeline = byId.get(row.id) as Pipeline;
    return row.number === pipeline.number && isUnderWay(row) ? { ...pipeline, startedAt: row.startedAt } : [];
  });
}

/** The jobs are read first. Once a pipeline has none, only admission or the retry of a failed job can add to it. */
function* idle(db: Db, ids: string[]): Flow<{ id: string; failed: boolean }[]> {
  const busy = yield* db.having("jobs", "pipelineId", {
    index: "by_pipeline",
    where: { pipelineId: ids },
    descending: true,
  });
  const others = () => ids.filter((id) => !busy.has(id));
  // Nudges have no index by key, so this finds an arrival that no nudge has yet had counted.
  const fanIns = yield* db.find("fan_ins", {
    where: { pipelineId: others() },
    fields: ["pipelineId", "topic", "arrived"],
  });
  for (const { pipelineId, topic, arrived } of fanIns) {
    const where = { pipelineId, topic, position: String(arrived) };
    if (!busy.has(pipelineId) && (yield* db.values("pipeline_records", "topic", { where })).length)
      busy.add(pipelineId);
  }
  const failed = yield* db.having("finished_jobs", "pipelineId", failuresOf(others()));
  const pipelineId = others().filter((id) => !failed.has(id));
  if (pipelineId.length) {
    // A job that was retried by hand since the first read is in neither result, and its run would count as completed.
    const { values } = yield* db.firsts([
      ["jobs", "id", { index: "by_pipeline", where: { pipelineId } }],
      ["finished_jobs", "id", failuresOf(pipelineId)],
    ]);
    if (values.some((id) => id !== null)) return yield* idle(db, ids);
  }
  return others().map((id) => ({ id, failed: failed.has(id) }));
}

function* complete(db: Db, pipelines: Pipeline[]): Flow<string[]> {
  const open = yield* lockOpen(db, pipelines);
  const outputs = (pipelineId: string[], maxBytes?: number) =>
    db.sized(
      "pipeline_records",
      { where: { pipelineId, topic: outputTopic, position: "0" }, fields: ["pipelineId", "value"] },
      maxBytes,
    );
  const records = yield* outputs(idsOf(open), mostBytesRead / open.length);
  const outputOf = new Map(records.map(({ pipelineId, value }) => [pipelineId, value]));
  const ended = open.map((pipeline) => ({ ...pipeline, output: outputOf.get(pipeline.id) ?? null }));
  yield* db.update("pipelines", ended, ["status", "finishedAt", "removeAt", "output"]);
  // The outputs together may be large, so each large one goes by itself.
  for (const { pipelineId: id } of records.filter(({ value, bytes }) => value === null && bytes))
    yield* db.update("pipelines", [{ id, output: (yield* outputs([id]))[0]?.value ?? null }], ["output"]);
  return idsOf(open);
}

export const pipelineGates = (db: Db): PipelineGateStore => ({
  get: driven((ids) => readRuns(db, ids)),
  end: driven(function* (pipeline) {
    const open = yield* lockOpen(db, [pipeline]);
    yield* db.update("pipelines", open, runFields);
    return open.length > 0;
  }),
  fanIn: driven(function* (pipelineId, topic) {
    return (yield* db.find("fan_ins", { where: { pipelineId, topic } }))[0] ?? null;
  }),
  positions: driven(function* (...range) {
    return (yield* db.values("pipeline_records", "position", recordsFrom(...range))).map(Number);
  }),
  advance: driven(function* (fanIn) {
    const { pipelineId, topic, arrived, width } = fanIn;
    yield* arrived === width ? db.delete("fan_ins", { pipelineId, topic }) : db.update("fan_ins", [fanIn], ["arrived"]);
  }),
  // From the newest, since the dead rows of finished branches gather at the other end.
  liveJobs: driven((pipelineId, limit) =>
    db.values("jobs", "id", { index: "by_pipeline", where: { pipelineId, unwinding: null }, descending: true, limit }),
  ),
  firstFailure: driven(function* (pipelineId) {
    const { values } = yield* db.firsts(
      unsuccessful.map((stage) => ["finished_jobs", "id", { index: "by_pipeline", where: { pipelineId, stage } }]),
    );
    const ids = (values.filter((id) => id !== null) as string[]).sort(compareIds);
    return (yield* db.jobs("finished_jobs", { where: { id: ids.slice(0, 1) } }))[0] ?? null;
  }),
  insert: driven(function* (rows) {
    yield* insertJobs(db, rows);
  }),
  idle: driven((ids) => idle(db, ids)),
  complete: driven((pipelines) => complete(db, pipelines)),
});
