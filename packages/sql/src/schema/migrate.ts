import { SchemaError } from "@strandwork/core";
import type { Flow } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

/**
 * There are two ledgers. `migrations` has the format, and a client refuses one that it does not know. `additions` has
 * the later versions, which only add tables and functions, so a client steps over those that it does not know.
 * A new format would therefore take a number above every version.
 */
const format = 1;

export const latestVersion = (dialect: Dialect) => dialect.migrations.length;

const statementsFrom = (dialect: Dialect, from: number) => dialect.migrations.slice(from).flat();

export const migrationSql = (dialect: Dialect, from: number) => [
  ...(from === 0 ? dialect.setUp : []),
  ...statementsFrom(dialect, from),
];

function* lastEntry(db: Session, ledger: "migrations" | "additions"): Flow<number> {
  if (!(yield* db.dialect.tableExists(db, ledger))) return 0;
  return Number((yield* db.first(sql`select max(id) as version from ${db.t[ledger]}`))?.version ?? 0);
}

/** It is above the latest only for a format that this release cannot use. */
export function* currentVersion(db: Session): Flow<number> {
  const latest = latestVersion(db.dialect);
  const stored = yield* lastEntry(db, "migrations");
  if (stored > format) return Math.max(stored, latest + 1);
  return stored && Math.min(latest, Math.max(format, yield* lastEntry(db, "additions")));
}

export function schemaError(dialect: Dialect, version: number, options?: ErrorOptions): SchemaError {
  const where = `${dialect.table("jobs").text} and the queue's other tables`;
  const migrate = "Call client.migrate(), or run `strandwork migrate`.";
  const latest = latestVersion(dialect);
  if (version === 0) return new SchemaError(`${where} were not found. ${migrate}`, options);
  const problem =
    version < latest
      ? `are at version ${version}, and this Strandwork needs version ${latest}. ${migrate} Running workers need not stop.`
      : `are in format ${version}, and this Strandwork uses format ${format}. Upgrade Strandwork in this application.`;
  return new SchemaError(`${where} ${problem}`, options);
}

export function* verify(db: Session): Flow<void> {
  yield* db.dialect.checkServer(db);
  const version = yield* currentVersion(db);
  if (version !== latestVersion(db.dialect)) throw schemaError(db.dialect, version);
}

export function* migrate(db: Session): Flow<void> {
  const { dialect } = db;
  yield* dialect.checkServer(db);
  yield* dialect.migrating(db, function* (skipSetUp) {
    const version = yield* currentVersion(db);
    if (version > latestVersion(dialect)) throw schemaError(dialect, version);
    for (const statement of skipSetUp ? statementsFrom(dialect, version) : migrationSql(dialect, version))
      yield* db.query(raw(statement));
  });
}
