import {
  activityKept,
  awaitedEventKept,
  type Flow,
  forgetting,
  noticeKept,
  undoRecheck,
} from "@strandwork/core/backend";
import { codes, liveColumns, toJob } from "../schema/job-rows.js";
import { hasJournal, isUnwinding } from "../schema/step-rows.js";
import type { TableName } from "../schema/tables.js";
import type { Session } from "../statements/session.js";
import { join, raw, type Sql, sql } from "../statements/sql.js";
import { forgetSteps } from "./effects.js";
import { checkLogs } from "./logs.js";

const batch = 1000;

const noticesOfJob = (db: Session) =>
  sql`(select count(*) from ${db.t.failure_notices} n ${db.dialect.index("failure_notices", "by_job")} where n.job_id = t.id)`;

/** For each table, its key and the rows that have outlived their use. */
function stale(db: Session) {
  const { now } = db.dialect;
  return {
    finished_jobs: [
      "id",
      sql`from ${db.via("finished_jobs", "by_removal")} where t.remove_at <= ${now} and ${noticesOfJob(db)} = 0 order by t.remove_at`,
    ],
    failure_notices: [
      "id",
      sql`from ${db.via("failure_notices", "by_time")} where t.created_at <= ${now} - ${noticeKept} and t.takes = 0 order by t.created_at`,
    ],
    progress_notes: [
      "name",
      sql`from ${db.t.progress_notes} t where (select count(*) from ${db.t.jobs} j where j.id = t.job_id and j.token = t.token) = 0`,
    ],
    // A guard matters only while a transaction holds it.
    guards: ["name", sql`from ${db.t.guards} t`],
    locks: ["name", sql`from ${db.t.locks} t where t.expires_at <= ${now}`],
    idempotency_keys: [
      "name",
      sql`from ${db.via("idempotency_keys", "by_time")} where t.expires_at <= ${now} order by t.expires_at`,
    ],
    unscoped_keys: [
      "name",
      sql`from ${db.via("unscoped_keys", "by_time")} where t.expires_at <= ${now} order by t.expires_at`,
    ],
    events: ["name", sql`from ${db.via("events", "by_removal")} where t.remove_at <= ${now} order by t.remove_at`],
    job_logs: ["id", sql`from ${db.via("job_logs", "by_time")} where t.check_at <= ${now} order by t.check_at`],
    records: ["name", sql`from ${db.via("records", "by_removal")} where t.remove_at <= ${now} order by t.remove_at`],
    activity: ["id", sql`from ${db.t.activity} t where t.id < ${now} - ${activityKept}`],
    pipelines: ["id", sql`from ${db.via("pipelines", "by_removal")} where t.remove_at <= ${now} order by t.remove_at`],
  } satisfies Partial<Record<TableName, ["id" | "name", Sql]>>;
}

type Prunable = keyof ReturnType<typeof stale>;

/** One read, so that a worker with nothing to prune writes nothing. */
export function* prunable(db: Session): Flow<Prunable[]> {
  const tests = Object.entries(stale(db)).map(([table, [, rows]]) => sql`(select 1 ${rows} limit 1) as ${raw(table)}`);
  const found = (yield* db.first(sql`select ${join(tests)}`)) ?? {};
  return Object.keys(found).filter((table) => found[table] !== null) as Prunable[];
}

function* removeFinished(db: Session, ids: string[]): Flow<void> {
  const stepped = yield* db.pick(
    "finished_jobs",
    "id",
    ids,
    liveColumns(db.dialect),
    sql`and ${hasJournal(db.dialect)}`,
  );
  yield* forgetSteps(
    db,
    stepped.map((row) => forgetting(toJob(row))),
  );
  yield* db.remove("finished_jobs", "id", ids);
}

/** An event stays for a job that has yet to take it, such as one that is held. */
function* removeEvents(db: Session, keys: string[]): Flow<void> {
  const { dialect } = db;
  const waits = yield* dialect.forEach(
    db,
    keys,
    (key) => sql`select t.awaits as name from ${db.via("waits", "by_event")} where t.awaits = ${key} limit 1`,
  );
  const inItsTime = raw(`t.awaits = e.awaited_as and t.answered in (0, 1)
    and t.since >= coalesce(e.earlier_expires_at, 0) and t.since < e.expires_at`);
  const replaced = yield* dialect.forEach(
    db,
    keys,
    (key) => sql`select e.name from ${db.t.events} e ${dialect.lookUp("waits", "by_event", inItsTime)}
      where e.name = ${key} limit 1`,
  );
  const awaited = new Set([...waits, ...replaced].map((row) => row.name as string));
  yield* db.upsert("events", [...awaited], {
    name: (key) => key,
    remove_at: sql`${dialect.now} + ${awaitedEventKept}`,
  });
  yield* db.remove(
    "events",
    "name",
    keys.filter((key) => !awaited.has(key)),
  );
}

/** Deletes a batch of what belongs to the pipeline. Says whether that was the last of it. */
function* emptyPipeline(db: Session, id: string): Flow<boolean> {
  const ofPipeline = sql`pipeline_id = ${BigInt(id)}`;
  const jobs = yield* db.ids(
    sql`select ${db.id} from ${db.via("finished_jobs", "by_pipeline")} where t.${ofPipeline} limit ${batch}`,
  );
  yield* removeFinished(db, jobs);
  if (jobs.length === batch) return false;
  for (const table of ["pipeline_records", "fan_ins"] as const) {
    if ((yield* db.run(db.dialect.deleteSome(table, ofPipeline, 5 * batch))) >= 5 * batch) return false;
  }
  return true;
}

/** In one statement, since a job may be moving from one table to the other. */
function* awaitsUndo(db: Session, id: string): Flow<boolean> {
  const any = (table: "jobs" | "finished_jobs") => sql`(select 1 from ${db.via(table, "by_pipeline")}
    where t.pipeline_id = ${BigInt(id)} and ${isUnwinding(db.dialect)} limit 1)`;
  const found = yield* db.first(sql`select ${any("jobs")} as live, ${any("finished_jobs")} as ended`);
  return (found?.live ?? found?.ended ?? null) !== null;
}

export function* prune(db: Session, table: Prunable): Flow<boolean> {
  const [key, rows] = stale(db)[table] as ["id" | "name", Sql];
  const limit = table === "pipelines" ? 50 : batch;
  const found = yield* db.ids(
    sql`select ${key === "id" ? db.id : sql`t.name as id`} ${rows} limit ${limit} ${db.dialect.skipLocked}`,
  );
  if (table !== "pipelines") {
    if (table === "finished_jobs") yield* removeFinished(db, found);
    else if (table === "events") yield* removeEvents(db, found);
    else if (table === "job_logs") yield* checkLogs(db, found);
    else yield* db.remove(table, key, found);
    return found.length === limit;
  }
  let passed = 0;
  for (const id of found) {
    // A cancelled pipeline's last steps may still be winding down.
    const live = yield* db.first(
      sql`select 1 as live from ${db.via("jobs", "by_pipeline")} where t.pipeline_id = ${BigInt(id)} limit 1`,
    );
    if (yield* awaitsUndo(db, id)) {
      yield* db.run(
        sql`update ${db.t.pipelines} set remove_at = ${db.dialect.now} + ${undoRecheck} where id = ${BigInt(id)}`,
      );
      passed++;
      continue;
    }
    if (live) continue;
    const steps = sql`${db.via("finished_jobs", "by_pipeline")} where t.pipeline_id = ${BigInt(id)}`;
    if (
      yield* db.first(
        sql`select 1 as owed from ${steps} and t.stage = ${codes("failed")} and ${noticesOfJob(db)} > 0 limit 1`,
      )
    )
      continue;
    if (!(yield* emptyPipeline(db, id))) return true;
    yield* db.remove("pipelines", "id", [id]);
    passed++;
  }
  return passed === limit;
}
