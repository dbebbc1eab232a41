import { activityKept } from "../backend/activity.js";
import type { RowOf, TableName } from "../backend/tables.js";
import { forgetting } from "../policy/effects.js";
import { noticeKept } from "../policy/notices.js";
import { undoRecheck } from "../policy/pipeline.js";
import { chunks, groupBy } from "../support/collections.js";
import type { Flow } from "../support/flow.js";
import { storeLimits } from "./admission/limits.js";
import { type Db, idsOf, type Probe, type Select } from "./db.js";
import { forgetSteps, removeKeys } from "./jobs/changes.js";
import { checkLogs } from "./jobs/logs.js";
import { noticesOf } from "./notices.js";
import { removeEvents } from "./steps/events.js";
import type { Transactions } from "./transactions.js";

const batch = 1000;
const pipelinesAtOnce = 50;

function* removeFinished(db: Db, ids: string[]): Flow<void> {
  const jobs = yield* db.jobs("finished_jobs", { where: { id: ids, needsPolicy: true } });
  yield* forgetSteps(db, jobs.map(forgetting));
  yield* removeKeys(db, jobs);
  yield* db.delete("finished_jobs", { id: ids });
}

/** A job that has a notice stays. If such jobs are in a full batch, they are put off, so that the others get their turn. */
function* removeUnlessNoticed(db: Db, ids: string[], now: number): Flow<void> {
  const noticed = new Set((yield* noticesOf(db, ids)).map(({ jobId }) => jobId));
  yield* removeFinished(
    db,
    ids.filter((id) => !noticed.has(id)),
  );
  const later = Array.from(ids.length === batch ? noticed : [], (id) => ({ id, removeAt: now + undoRecheck }));
  yield* db.update("finished_jobs", later, ["removeAt"]);
}

/** Deletes a batch of what belongs to the pipeline. Says whether that was the last of it. */
function* emptyPipeline(db: Db, pipelineId: string): Flow<boolean> {
  const jobs = yield* db.values("finished_jobs", "id", { index: "by_pipeline", where: { pipelineId }, limit: batch });
  yield* removeFinished(db, jobs);
  if (jobs.length === batch) return false;
  const beyond = { where: { pipelineId }, offset: 5 * batch, limit: 1 };
  const [record] = yield* db.find("pipeline_records", { ...beyond, fields: ["topic", "position"] });
  yield* db.delete("pipeline_records", { pipelineId, topic: { lt: record?.topic } });
  if (record)
    yield* db.delete("pipeline_records", { pipelineId, topic: record.topic, position: { lt: record.position } });
  const [topic] = yield* db.values("fan_ins", "topic", beyond);
  yield* db.delete("fan_ins", { pipelineId, topic: { lt: topic } });
  return !record && topic === undefined;
}

function* hasNotice(db: Db, pipelineId: string): Flow<boolean> {
  const failed = yield* db.values("finished_jobs", "id", {
    index: "by_pipeline",
    where: { pipelineId, stage: "failed" },
  });
  for (const some of chunks(failed, batch)) if ((yield* noticesOf(db, some)).length) return true;
  return false;
}

/** Says whether more may be left. */
function* removePipelines(db: Db, ids: string[], now: number): Flow<boolean> {
  let passed = 0;
  for (const id of ids) {
    const index = "by_pipeline";
    const { values } = yield* db.firsts([
      ["jobs", "id", { index, where: { pipelineId: id } }],
      ["jobs", "id", { index, where: { pipelineId: id, unwinding: true } }],
      ["finished_jobs", "id", { index, where: { pipelineId: id, unwinding: true } }],
    ]);
    if ((values[1] ?? values[2]) !== null)
      yield* db.update("pipelines", [{ id, removeAt: now + undoRecheck }], ["removeAt"]);
    // A cancelled pipeline's last steps may still be winding down.
    else if (values[0] !== null || (yield* hasNotice(db, id))) continue;
    else if (yield* emptyPipeline(db, id)) yield* db.delete("pipelines", { id });
    else return true;
    passed++;
  }
  return passed === pipelinesAtOnce;
}

/** The rows of one table that have outlived their use, and what to do with a locked batch of them. */
function chore<T extends TableName, F extends keyof RowOf<T> & string>(
  table: T,
  fields: [F, ...F[]],
  stale: Select<T, F>,
  remove?: (db: Db, rows: Pick<RowOf<T>, F>[]) => Flow<unknown>,
) {
  const [key] = fields;
  return {
    probe: [table, key, stale] as Probe,
    *run(db: Db): Flow<boolean> {
      const rows = yield* db.find(table, { limit: batch, ...stale, fields, lock: "skip" });
      const more = yield* remove?.(db, rows) ?? db.delete(table, { [key]: rows.map((row) => row[key]) } as never);
      return more === true || rows.length === batch;
    },
  };
}

function choresAt(now: number) {
  const past = { lte: now };
  const removable = { index: "by_removal", where: { removeAt: past } };
  const keysOf = (rows: { key: string }[]) => rows.map(({ key }) => key);
  // biome-ignore format: a line or two for each table
  return [
    chore("failure_notices", ["id"], { index: "by_time", where: { createdAt: { lte: now - noticeKept }, takes: 0 } }),
    chore("finished_jobs", ["id"], removable, (db, rows) => removeUnlessNoticed(db, idsOf(rows), now)),
    chore("pipelines", ["id"], { ...removable, limit: pipelinesAtOnce }, (db, rows) => removePipelines(db, idsOf(rows), now)),
    chore("events", ["key"], removable, (db, rows) => removeEvents(db, keysOf(rows), now)),
    chore("job_logs", ["id"], { index: "by_time", where: { checkAt: past } }, (db, rows) => checkLogs(db, idsOf(rows), now)),
    chore("enqueue_keys", ["key", "kind"], { index: "by_time", where: { expiresAt: past } }, function* (db, rows) {
      for (const [kind, some] of groupBy(rows, (row) => row.kind)) yield* db.delete("enqueue_keys", { key: keysOf(some), kind });
    }),
    chore("limits", ["name", "kind", "maxRunning", "tenant"], { index: "by_kind", where: { kind: "key", pausedUntil: past } },
      (db, rows) => storeLimits(db, rows.map((row) => ({ ...row, pausedUntil: null })))),
    chore("locks", ["name"], { where: { expiresAt: past } }),
    chore("history", ["name"], removable),
    chore("activity", ["at"], { where: { at: { lt: now - activityKept } } }),
  ];
}

export async function prune(run: Transactions): Promise<boolean> {
  // A read first, so that a worker with nothing to prune writes nothing.
  const chores = await run.read("read", function* (db) {
    const all = choresAt(yield* db.now());
    const { values } = yield* db.firsts(all.map(({ probe }) => probe));
    return all.filter((_, i) => values[i] !== null);
  });
  let more = false;
  for (const { run: script } of chores) more = (await run.write("transaction", script)) || more;
  return more;
}
