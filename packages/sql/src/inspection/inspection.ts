import { type Flow, type Inspection, liveStages, type QueueRecord, queueRecords } from "@strandwork/core/internal";
import type { Run } from "../executor/executor.js";
import { codes, stageOf } from "../jobs/spelling.js";
import { rowsIn } from "../rows/rows.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { readyFairJobs } from "./backlogs.js";
import { groupJobs } from "./job-groups.js";
import { overJobs } from "./job-queries.js";
import { searchStore } from "./search.js";

/** The job that has waited longest may be far back in claim order, starved by those of lower priority numbers. */
function* oldestReady(db: Session, queue: string): Flow<number | null> {
  let oldest = Infinity;
  for (let above = -(2 ** 31), hops = 0; hops < 100 && above < 2 ** 31; hops++) {
    const first = yield* db.first(sql`select t.priority, t.order_at from ${db.via("jobs", "by_stage")}
      where t.stage = ${codes("ready")} and t.queue = ${queue} and t.priority >= ${above} order by t.priority, t.order_at limit 1`);
    if (!first) break;
    oldest = Math.min(oldest, Number(first.order_at));
    above = Number(first.priority) + 1;
  }
  return oldest === Infinity ? null : oldest;
}

/** Hops from each queue's name to the next in the index, and then counts only so far. */
function* boundedCounts(db: Session, max: number): Flow<Row[]> {
  const jobs = db.via("jobs", "by_stage");
  const rows: Row[] = [];
  let reached = liveStages.map((stage) => ({ stage, queue: "" }));
  while (reached.length) {
    const hops = reached.map(
      ({ stage, queue }) => sql`(select t.queue from ${jobs} where t.stage = ${codes(stage)} and t.queue > ${queue}
        order by t.queue limit 1) as ${raw(`at_${stage}`)}`,
    );
    const next = (yield* db.first(sql`select ${join(hops)}`)) as Row;
    reached = reached
      .map(({ stage }) => ({ stage, queue: next[`at_${stage}`] as string }))
      .filter(({ queue }) => queue !== null);
    for (const { stage, queue } of reached) {
      const row = yield* db.first(sql`select count(*) as n, min(order_at) as oldest from (select t.order_at from ${jobs}
        where t.stage = ${codes(stage)} and t.queue = ${queue} order by t.priority, t.order_at limit ${max}) counted`);
      if (row && stage === "ready" && Number(row.n) >= max) row.oldest = yield* oldestReady(db, queue);
      rows.push({ ...row, stage: codes(stage).text, queue });
    }
  }
  return rows;
}

function* listQueues(db: Session, max: number | undefined): Flow<QueueRecord[]> {
  const rows = yield* max === undefined
    ? db.all(sql`select stage, queue, count(*) as n, min(order_at) as oldest from ${db.t.jobs}
        where stage in (${codes(...liveStages)}) group by stage, queue`)
    : boundedCounts(db, max);
  const parts = rows.map((row) => ({
    queue: row.queue as string,
    stage: stageOf(row.stage),
    count: Number(row.n),
    oldest: Number(row.oldest),
  }));
  const fair = (yield* readyFairJobs(db)).map((part) => ({ ...part, stage: "ready" as const, count: 0 }));
  return yield* queueRecords(rowsIn(db), [...parts.filter(({ count }) => count > 0), ...fair]);
}

export function* countRecords(db: Session, pipelineId: string): Flow<{ pipelineStep: number; count: number }[]> {
  const rows = yield* db.all(sql`select pipeline_step, count(*) as n from ${db.t.pipeline_records}
    where pipeline_id = ${BigInt(pipelineId)} and pipeline_step is not null group by pipeline_step`);
  return rows.map((row) => ({ pipelineStep: Number(row.pipeline_step), count: Number(row.n) }));
}

export const reports = (run: Run): Pick<Inspection, "countJobs" | "groupJobs" | "listQueues" | "search"> => ({
  countJobs: (query, max) =>
    run("report", function* (db) {
      const select =
        max === undefined
          ? overJobs(db, query, raw("count(*) as n"))
          : overJobs(db, query, raw("1 as n"), sql`limit ${max}`);
      const total = select && (yield* db.first(sql`select sum(n) as n from (${select}) counted`));
      return Math.min(Number(total?.n ?? 0), max ?? Infinity);
    }),
  groupJobs: (query, by, bounds) => run("report", (db) => groupJobs(db, query, by, bounds)),
  listQueues: (max) => run(max === undefined ? "report" : "lookup", (db) => listQueues(db, max)),
  search: searchStore(run),
});
