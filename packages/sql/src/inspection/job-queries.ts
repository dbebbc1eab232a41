import {
  type Flow,
  inOrderOf,
  isWalk,
  type JobQuery,
  type JobTable,
  type Page,
  type StoredJob,
  tables,
  tenantPrefix,
  whereOf,
} from "@strandwork/core/internal";
import { codes, startsWith } from "../jobs/spelling.js";
import { readerOf } from "../rows/columns.js";
import { allOf, conditionsOf } from "../rows/select.js";
import type { Session } from "../statements/session.js";
import { join, nothing, raw, type Sql, sql } from "../statements/sql.js";
import { inRun } from "./id-runs.js";

/**
 * `byId`: the jobs are to be found by walking the ids, whatever other index might serve. `joined` follows the table, and
 * `where` is a further condition.
 */
export type Selection = JobQuery & { byId?: boolean; joined?: Sql; where?: Sql };

/** As `isDue`. */
const isDue = (db: Session) =>
  sql`(t.run_at <= ${db.dialect.now} or t.run_at = t.created_at or t.stage in (${codes("ready", "prefetched", "running")}))`;

/** A job has a concurrency key either as its line or in `job_keys`. Each way is a select of its own, with its own index. */
function waysToHave(db: Session, table: JobTable, key: string | undefined, ...otherColumns: string[]): Sql[][] {
  if (key === undefined) return [[]];
  const inColumn = ["t.line", ...otherColumns].map((column) => sql`${raw(column)} = ${key}`);
  const inKeys = sql`t.id in (select j.id from ${db.t.job_keys} j where j.name = ${key} and j.finished = ${raw(table === "jobs" ? "0" : "1")})`;
  const notInColumn = otherColumns.map((column) => sql`(${raw(column)} is null or ${raw(column)} <> ${key})`);
  return [[sql`(${join(inColumn, " or ")})`], [inKeys, ...notInColumn]];
}

/** What follows `from`, for selects that have no job in common. */
function matching(db: Session, table: JobTable, { byId, joined = nothing, where: also, ...query }: Selection): Sql[] {
  const where = whereOf(table, query);
  if (!where) return [];
  const { key, concurrencyKey, keyed, tenant, pipelineId, strand, singleton, due } = query;
  const byKey =
    table === "jobs" && Boolean(key ?? concurrencyKey ?? keyed ?? tenant ?? pipelineId ?? strand ?? singleton);
  const conditions = conditionsOf(db, tables[table], where, (field) => byKey && field === "stage");
  if (tenant !== undefined) conditions.push(startsWith("t.line", tenantPrefix(tenant)));
  if (due !== undefined) conditions.push(due ? isDue(db) : sql`not ${isDue(db)}`);
  if (keyed) conditions.push(raw("(t.strand is not null or t.singleton is not null or t.line is not null)"));
  if (also) conditions.push(also);
  const source = byId ? db.via(table, "primary") : sql`${db.t[table]} t`;
  return waysToHave(db, table, key, "t.strand", "t.singleton").flatMap((one) =>
    waysToHave(db, table, concurrencyKey).map(
      (other) => sql`${source} ${joined} where ${allOf([...conditions, ...one, ...other])}`,
    ),
  );
}

/**
 * The same select on the live and the finished jobs that match, as one statement, so that a job that moves between
 * the two is seen exactly once. `undefined` if nothing can match. `limited` is an `order by` and a `limit`, for each part.
 */
export function overJobs(
  db: Session,
  query: Selection,
  columns: Sql | ((table: JobTable) => Sql),
  limited?: Sql,
): Sql | undefined {
  const selects = (["finished_jobs", "jobs"] as const).flatMap((table) =>
    matching(db, table, query).map((source) => {
      const select = sql`select ${typeof columns === "function" ? columns(table) : columns} from ${source}`;
      // Only a select with a limit needs a query around it, and there PostgreSQL would take a bare null for text.
      return limited ? sql`select * from (${select} ${limited}) part` : select;
    }),
  );
  return selects.length ? join(selects, " union all ") : undefined;
}

export function* firstIds(db: Session, query: Selection, page: Page): Flow<string[]> {
  // The sum keeps the planner from walking every id to find the few jobs of one key, for which it has an index.
  const order = `${query.concurrencyKey === undefined || query.byId ? "t.id" : "t.id + 0"} ${page.descending ? "desc" : "asc"}`;
  const select = overJobs(db, query, db.id, sql`order by ${raw(order)} limit ${Math.min(page.limit, 2 ** 31 - 1)}`);
  return select ? (yield* db.ids(select)).sort(inOrderOf(page)).slice(0, page.limit) : [];
}

export const findIds = (db: Session, query: JobQuery, page: Page) =>
  firstIds(db, { ...query, byId: isWalk(query, page), where: inRun(page, undefined) }, page);

const ofEnding = /\b(finished_at|remove_at|superseded_by|result)$/;

export function* readJobs(db: Session, query: JobQuery): Flow<StoredJob[]> {
  const { columns, read } = readerOf(db.dialect, tables.finished_jobs);
  const ofLive = columns.map((column) => (ofEnding.test(column) ? `null as ${column.match(ofEnding)?.[1]}` : column));
  const select = overJobs(db, query, (table) => raw(`${(table === "jobs" ? ofLive : columns).join(", ")}, t.payload`));
  return (select ? yield* db.all(select) : []).map(
    (row) => Object.assign(read(row), { payload: row.payload }) as never,
  );
}
