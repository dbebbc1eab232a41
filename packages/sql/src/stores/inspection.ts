import {
  compareBytes,
  compareIds,
  dueAtOf,
  type Flow,
  type Inspection,
  type JobQuery,
  liveStages,
  type Page,
  type QueueRecord,
} from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { codes, stageOf, storedColumns, toStoredJob } from "../schema/job-rows.js";
import type { Row } from "../statements/queries.js";
import { numberOrNull, type Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { pausedQueues, strandHead } from "../verbs/gates.js";
import { withNotedProgress } from "../verbs/progress.js";
import { groupJobs } from "./job-groups.js";
import { onJobs, overJobs } from "./job-queries.js";
import { tenantIn } from "./lines.js";
import { placedJobs } from "./placed-jobs.js";

const inOrder =
  ({ descending }: Page) =>
  (a: string, b: string) =>
    compareIds(a, b) * (descending ? -1 : 1);

/**
 * A large page after the first is part of a walk through all that match. Any index but that of the ids would have to
 * be read and sorted whole for each page, and a planner with stale statistics takes that to be cheap.
 */
const isWalk = (query: JobQuery, { after, limit }: Page) => after !== undefined && limit >= 500 && !query.ids;

export function* findIds(db: Session, query: JobQuery, page: Page): Flow<string[]> {
  const { after, descending, limit } = page;
  const select = overJobs(
    db,
    { ...query, byId: isWalk(query, page) },
    () => db.id,
    (builder) => {
      if (after !== undefined) builder.whereRaw(`t.id ${descending ? "<" : ">"} ${BigInt(after)}`);
      // The sum keeps the planner from walking every id to find the few jobs of one key, for which it has an index.
      const order = query.concurrencyKey === undefined ? "t.id" : "t.id + 0";
      builder.orderByRaw(`${order} ${descending ? "desc" : "asc"}`).limit(limit);
    },
  );
  return select ? (yield* db.ids(select)).sort(inOrder(page)).slice(0, limit) : [];
}

/** The job that has waited longest may be far back in claim order, starved by those of lower priority numbers. */
function* oldestReady(db: Session, queue: string): Flow<number | null> {
  let oldest = Infinity;
  for (let above = -(2 ** 31), hops = 0; hops < 100 && above < 2 ** 31; hops++) {
    const first = yield* db.first(sql`select t.priority, t.run_at from ${db.via("jobs", "by_stage")}
      where t.stage = ${codes("ready")} and t.queue = ${queue} and t.priority >= ${above} order by t.priority, t.run_at limit 1`);
    if (!first) break;
    oldest = Math.min(oldest, Number(first.run_at));
    above = Number(first.priority) + 1;
  }
  return oldest === Infinity ? null : oldest;
}

/** Hops from each queue's name to the next in the index, and then counts only so far. */
function* boundedCounts(db: Session, max: number): Flow<Row[]> {
  const jobs = db.via("jobs", "by_stage");
  const rows: Row[] = [];
  let places = liveStages.map((stage) => ({ stage, queue: "" }));
  while (places.length) {
    const hops = places.map(
      ({ stage, queue }) => sql`(select t.queue from ${jobs} where t.stage = ${codes(stage)} and t.queue > ${queue}
        order by t.queue limit 1) as ${raw(`at_${stage}`)}`,
    );
    const next = (yield* db.first(sql`select ${join(hops)}`)) as Row;
    places = places
      .map(({ stage }) => ({ stage, queue: next[`at_${stage}`] as string }))
      .filter(({ queue }) => queue !== null);
    for (const { stage, queue } of places) {
      const row = yield* db.first(sql`select count(*) as n, min(run_at) as oldest from (select t.run_at from ${jobs}
        where t.stage = ${codes(stage)} and t.queue = ${queue} order by t.priority, t.run_at limit ${max}) counted`);
      if (row && stage === "ready" && Number(row.n) >= max) row.oldest = yield* oldestReady(db, queue);
      rows.push({ ...row, stage: codes(stage).text, queue });
    }
  }
  return rows;
}

function* listQueues(db: Session, max: number | undefined): Flow<QueueRecord[]> {
  const rows = yield* max === undefined
    ? db.all(sql`select stage, queue, count(*) as n, min(run_at) as oldest from ${db.t.jobs}
        where stage in (${codes(...liveStages)}) group by stage, queue`)
    : boundedCounts(db, max);
  const paused = yield* pausedQueues(db);
  const names = [...new Set([...paused, ...rows.map((row) => row.queue as string)])];
  const queues = new Map(
    names
      .sort(compareBytes)
      .map((name): [string, QueueRecord] => [
        name,
        { name, paused: paused.includes(name), counts: {}, oldestReadyAt: null },
      ]),
  );
  for (const row of rows.filter(({ n }) => Number(n) > 0)) {
    const queue = queues.get(row.queue as string) as QueueRecord;
    queue.counts[stageOf(row.stage)] = Number(row.n);
    if (stageOf(row.stage) === "ready") queue.oldestReadyAt = numberOrNull(row.oldest);
  }
  for (const job of yield* placedJobs(db)) {
    const queue = queues.get(job.queue);
    if (queue) queue.oldestReadyAt = Math.min(dueAtOf(job), queue.oldestReadyAt ?? Infinity);
  }
  return [...queues.values()];
}

export const inspection = (run: Run): Inspection => ({
  findIds: (query, page) => onJobs(run, (db) => findIds(db, query, page), isWalk(query, page)),

  findJobs: (query, page) =>
    onJobs(
      run,
      function* (db) {
        // Ids first, so that no payload is read only to be sorted out of the page.
        const ids = query.ids?.length === 1 && page.after === undefined ? query.ids : yield* findIds(db, query, page);
        const select = overJobs(db, { ...query, ids }, (table) => storedColumns(db.dialect, table));
        const jobs = select ? (yield* db.all(select)).map(toStoredJob) : [];
        return (yield* withNotedProgress(db, jobs)).sort((a, b) => inOrder(page)(a.id, b.id));
      },
      isWalk(query, page),
    ),

  countJobs: (query, max) =>
    onJobs(run, function* (db) {
      const select =
        max === undefined
          ? overJobs(db, query, () => raw("count(*) as n"))
          : overJobs(
              db,
              query,
              () => raw("1 as n"),
              (builder) => builder.limit(max),
            );
      const total = select && (yield* db.first(sql`select sum(n) as n from (${select}) counted`));
      return Math.min(Number(total?.n ?? 0), max ?? Infinity);
    }),

  groupJobs: (query, by, bounds) => onJobs(run, (db) => groupJobs(db, query, by, bounds)),

  strandHead: (strand) =>
    run("lookup", function* (db) {
      return (yield* db.ids(strandHead(db, sql`${strand}`)))[0] ?? null;
    }),

  listQueues: (max) => run(max === undefined ? "report" : "lookup", (db) => listQueues(db, max)),
  pausedQueues: () => run("read", pausedQueues),

  listLimits: () =>
    run("read", function* (db) {
      const rows = yield* db.all(sql`select name, max_running, tenant from ${db.t.limits} order by name`);
      return rows.map((row) => ({ key: row.name as string, limit: Number(row.max_running), ...tenantIn(row) }));
    }),
});
