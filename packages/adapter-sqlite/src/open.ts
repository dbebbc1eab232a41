import { resolve } from "node:path";
import { ValidationError } from "@strandwork/core";
import { checkKnex, type Driver, identifier, isKnex, type KnexLike, parseOptions, shaped } from "@strandwork/sql";
import Sqlite from "better-sqlite3";
import { z } from "zod";
import { sqliteDialect } from "./dialect.js";
import { SqliteDriver } from "./driver.js";
import { Files } from "./files.js";

const options = z.strictObject({
  filename: z.string().trim().min(1, "must not be empty").optional(),
  database: shaped<Sqlite.Database>((database: object) => "inTransaction" in database, "a better-sqlite3 Database"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  tablePrefix: identifier.default("strandwork_"),
  synchronous: z.enum(["full", "normal"]).default("full"),
  busyTimeout: z.int().min(0).default(30_000),
});

function fileOf(knex: KnexLike): string {
  checkKnex(knex, "knex", "better-sqlite3");
  const filename = knex.client.config.connection?.filename;
  if (typeof filename === "string" && filename && filename !== ":memory:") return filename;
  throw new ValidationError("knex", "needs connection.filename to name a file");
}

/** Its `name` may be relative to a folder that the process has since left. */
function pathOf(database: Sqlite.Database): string {
  if (!database.open) throw new ValidationError("database", "is closed");
  if (database.readonly) throw new ValidationError("database", "is read-only");
  const [main] = database.pragma("database_list") as [{ file: string }];
  return main.file;
}

export function sqliteDriver(given: unknown): Driver {
  const { filename, database, knex, tablePrefix, synchronous, busyTimeout } = parseOptions(options, given, [
    "filename",
    "database",
    "knex",
  ]);
  // The application's own class, since two copies of SQLite in one process undo each other's file locks.
  const Database = (database?.constructor ?? knex?.client.driver ?? Sqlite) as typeof Sqlite;
  const name = knex ? fileOf(knex) : (filename ?? pathOf(database as Sqlite.Database));
  const target = database?.memory ? database : name === ":memory:" ? new Database(name) : resolve(name);
  const dialect = sqliteDialect(tablePrefix);
  const files = new Files(tablePrefix, { Database, target, owned: !database, synchronous });
  const applicationWriting = () => Boolean(database?.inTransaction || knex?.client.pool?.numUsed());
  return new SqliteDriver(dialect, typeof target === "string" ? `${target} ${tablePrefix}` : target, files, {
    busyTimeout,
    applicationWriting,
  });
}
