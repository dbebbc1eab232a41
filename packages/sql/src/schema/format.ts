import { SchemaError } from "@strandwork/core";
import { type Flow, type MigrationStatus, storeFormat } from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { rewriteProgress } from "./rewrite.js";

/**
 * The entries of the ledger, `migrations`. Formats 1 and 2 both have only the entry 1, and refuse any higher one.
 * Entries from 1000 on are kept for migrations that only add something, and a release steps over those it does not know.
 */
export const entries = { old: 1, upgrading: 2, current: storeFormat, additions: 1000 };

/** Whether the store has, or had before its upgrade began, the tables that format 2 added. */
function* hasFormat2(db: Session): Flow<boolean> {
  if (!(yield* db.dialect.tableExists(db, "additions"))) return false;
  return (yield* db.first(sql`select id from ${raw(db.dialect.qualified("additions"))} where id = 2`)) !== undefined;
}

/** 0 for a store with no tables. */
export function* lastEntry(db: Session): Flow<number> {
  if (!(yield* db.dialect.tableExists(db, "migrations"))) return 0;
  const row = yield* db.first(sql`select max(id) as entry from ${db.t.migrations} where id < ${entries.additions}`);
  return Number(row?.entry ?? 0);
}

/** A store keeps its old format until its upgrade has finished. */
export function* formatOf(db: Session): Flow<number> {
  const entry = yield* lastEntry(db);
  if (entry !== entries.old && entry !== entries.upgrading) return entry;
  return (yield* rewriteProgress(db))?.from ?? ((yield* hasFormat2(db)) ? 2 : 1);
}

export function* statusOf(db: Session): Flow<MigrationStatus> {
  const status = { current: yield* formatOf(db), latest: storeFormat };
  return status.current < storeFormat && (yield* rewriteProgress(db)) ? { ...status, rewriting: true } : status;
}

const migrate = "Call client.migrate(), or run `strandwork migrate`.";

export function schemaError(dialect: Dialect, format: number, options?: ErrorOptions): SchemaError {
  if (format === 0)
    return new SchemaError(
      `${dialect.table("jobs").text} and the queue's other tables were not found. ${migrate}`,
      options,
    );
  const remedy =
    format < storeFormat ? `Stop the older workers. ${migrate}` : "Upgrade Strandwork in this application.";
  const problem = `are in format ${format}, and this Strandwork needs format ${storeFormat}`;
  return new SchemaError(`The queue's tables, ${dialect.qualified("*")}, ${problem}. ${remedy}`, options);
}

/** Why the store cannot be used, if it cannot. */
export function* schemaProblem(db: Session): Flow<SchemaError | undefined> {
  const { current, rewriting } = yield* statusOf(db);
  if (!rewriting) return current === storeFormat ? undefined : schemaError(db.dialect, current);
  return new SchemaError(
    `The upgrade of the queue's tables, ${db.dialect.qualified("*")}, is not finished: their rows have yet to be rewritten. ` +
      `${migrate} That needs no right to create or change tables.`,
  );
}

export function* verify(db: Session): Flow<void> {
  yield* db.dialect.checkServer(db);
  const problem = yield* schemaProblem(db);
  if (problem) throw problem;
}
