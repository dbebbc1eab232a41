import { isFinal, linePrefix, type SearchQuery } from "@strandwork/core/backend";
import type { Knex } from "knex";
import type { Run } from "../executor/executor.js";
import { codes, startsWith } from "../schema/job-rows.js";
import type { Script, Session } from "../statements/session.js";
import { join, Sql, sql, type Value } from "../statements/sql.js";
import loadKnex from "./load-knex.cjs";

let knex: Knex;

function newBuilder(): Knex {
  const bundled = loadKnex();
  // The base client speaks no dialect and opens no connection.
  return bundled.knex({ client: bundled.Client, wrapIdentifier: (name) => name });
}

/** Runs a script that calls `overJobs`. A `walk` must keep to the index of ids. */
export const onJobs = <T>(run: Run, script: Script<T>, walk = false) => run(walk ? "lookup" : "report", script);

export const columnOf = {
  queue: "queue",
  name: "name",
  route: "route",
  tag: "tag",
  strand: "strand",
  singleton: "singleton",
  concurrencyKey: "concurrency_key",
  step: "step",
  owner: "owner",
} as const;

/** As `versionOf`. A route would not tell, since a pipeline's step has that of its pipeline. */
export const versionIn = (db: Session) =>
  `coalesce(nullif(${db.dialect.numberAfter("t.settings", '"version":')}, 0), 1)`;

const keyColumns = ["t.strand", "t.singleton", "t.concurrency_key"];
const toKnex = ({ text, values }: Sql) => knex.raw(text, values as Knex.RawBinding[]);

/** A job that waits in a line has its keys in its settings. */
const inLineWith = (db: Session, key: string) =>
  sql`(${startsWith("t.concurrency_key", linePrefix)} and ${db.dialect.contains("t.settings", `"key":${JSON.stringify(key)}`)})`;

/** As `isDue`. */
const isDue = (db: Session) =>
  sql`(t.run_at <= ${db.dialect.now} or t.run_at = t.created_at or t.stage in (${codes("ready", "prefetched", "running")}))`;

const isRetried = (db: Session) =>
  sql`(t.attempts > 0 and (t.settings is null or not ${db.dialect.contains("t.settings", '"suspension":{')}))`;

/** `byId`: the jobs are to be found by walking the ids, whatever other index might serve. `where`: a further condition. */
export type Selection = SearchQuery & { byId?: boolean; where?: Sql };

function matching(db: Session, table: JobTable, query: Selection): Knex.QueryBuilder | undefined {
  const {
    ids,
    stages,
    key,
    keyed,
    pipelineId,
    byId,
    where,
    due,
    retried,
    startedBefore,
    version,
    parentId,
    concurrencyKey,
    linePrefix: prefix,
    ...fields
  } = query;
  const here = stages?.filter((stage) => isFinal(stage) === (table === "finished_jobs"));
  if (here?.length === 0 || ids?.length === 0 || (due !== undefined && table !== "jobs")) return undefined;
  const builder = knex.queryBuilder().from(knex.raw(byId ? db.via(table, "primary").text : `${db.t[table].text} t`));
  if (ids) builder.where(toKnex(db.dialect.among("t.id", "id", ids)));
  const byKey =
    table === "jobs" &&
    Boolean(key ?? concurrencyKey ?? keyed ?? prefix ?? pipelineId ?? fields.strand ?? fields.singleton);
  if (here) builder.whereRaw(`${byKey ? db.dialect.unindexed("t.stage") : "t.stage"} in (${codes(...here).text})`);
  if (pipelineId !== undefined) builder.where(toKnex(new Sql("t.pipeline_id = ?", [BigInt(pipelineId)])));
  for (const [field, value] of Object.entries(fields)) {
    if (value !== undefined) builder.where(`t.${columnOf[field as keyof typeof fields]}`, value);
  }
  if (prefix !== undefined) builder.where(toKnex(startsWith("t.concurrency_key", prefix)));
  for (const [wanted, columns] of [
    [key, keyColumns],
    [concurrencyKey, ["t.concurrency_key"]],
  ] as const) {
    if (wanted !== undefined)
      builder.where((any) =>
        columns.reduce((or, column) => or.orWhere(column, wanted), any).orWhere(toKnex(inLineWith(db, wanted))),
      );
  }
  if (due !== undefined) builder.where(toKnex(due ? isDue(db) : sql`not ${isDue(db)}`));
  if (version !== undefined) builder.whereRaw(`${versionIn(db)} = ${BigInt(version)}`);
  if (parentId !== undefined) builder.where(toKnex(db.dialect.contains("t.settings", `"caller":{"id":"${parentId}"`)));
  if (retried) builder.where(toKnex(isRetried(db)));
  if (startedBefore !== undefined) builder.where("t.started_at", "<", startedBefore);
  if (where) builder.where(toKnex(where));
  if (keyed) builder.where((any) => keyColumns.reduce((or, column) => or.orWhereNotNull(column), any));
  return builder;
}

export type JobTable = "jobs" | "finished_jobs";

/**
 * The same select on the live and the finished jobs that match, as one statement, so that a job that moves between
 * the two is seen exactly once. `undefined` if nothing can match.
 */
export function overJobs(
  db: Session,
  query: Selection,
  columns: (table: JobTable) => Sql,
  refine: (builder: Knex.QueryBuilder) => void = () => {},
): Sql | undefined {
  knex ??= newBuilder();
  const selects = (["finished_jobs", "jobs"] as const).flatMap((table) => {
    const builder = matching(db, table, query)?.select(toKnex(columns(table)));
    if (!builder) return [];
    refine(builder);
    const { sql: text, bindings } = builder.toSQL();
    // Only a select with a limit needs a query around it, and there PostgreSQL would take a bare null for text.
    return [new Sql(/ limit \?$/.test(text) ? `select * from (${text}) ${table}_part` : text, bindings as Value[])];
  });
  return selects.length ? join(selects, " union all ") : undefined;
}
