import { resolve } from "node:path";
import { ValidationError } from "@strandwork/core";
import { checkKnex, type Executor, identifier, isKnex, type KnexLike, parseOptions, shaped } from "@strandwork/sql";
import Sqlite from "better-sqlite3";
import { z } from "zod";
import { Application } from "./application.js";
import { sqliteSyntax } from "./dialect/syntax.js";
import { Files } from "./files.js";
import { SingleWriterExecutor } from "./single-writer-executor.js";
import { filenameOf } from "./url.js";

const options = z.strictObject({
  filename: z.string().trim().min(1, "must not be empty").optional(),
  url: z.string().optional(),
  database: shaped<Sqlite.Database>((database: object) => "inTransaction" in database, "a better-sqlite3 Database"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  tablePrefix: identifier.default("strandwork_"),
  synchronous: z.enum(["full", "normal"]).default("full"),
  busyTimeout: z.int().min(0).default(30_000),
});

function fileOf(knex: KnexLike): string {
  checkKnex(knex, "knex", "better-sqlite3");
  const { filename, options } = knex.client.config.connection ?? {};
  if (options?.readonly) throw new ValidationError("knex", "is read-only");
  if (typeof filename === "string" && filename && filename !== ":memory:") return filename;
  throw new ValidationError("knex", "needs connection.filename to name a file");
}

/** Its `name` may be relative to a folder that the process has since left. */
function pathOf(database: Sqlite.Database): string {
  if (!database.open) throw new ValidationError("database", "is closed");
  if (database.readonly) throw new ValidationError("database", "is read-only");
  if (!database.memory && database.pragma("main.locking_mode", { simple: true }) === "exclusive")
    throw new ValidationError("database", "has locking_mode = exclusive, which would shut the queue's connections out");
  const [main] = database.pragma("database_list") as [{ file: string }];
  return main.file;
}

/** better-sqlite3's own class, and not a subclass, whose constructor may take other arguments. */
function classOf(instance: object): typeof Sqlite {
  const parent = Object.getPrototypeOf(instance);
  return "prepare" in parent ? classOf(parent) : (instance.constructor as typeof Sqlite);
}

/** A `Database` does not say what its `nativeBinding` was, but keeps an object of that binding's under a symbol. */
function bindingOf(database: Sqlite.Database): object | undefined {
  const native = Object.getOwnPropertySymbols(database)
    .map((key) => Reflect.get(database, key))
    .find((value) => typeof value?.prepare === "function");
  return native && { Database: native.constructor, isInitialized: true };
}

/** Opens files with the application's own copy of SQLite, since two in one process undo each other's file locks. */
function opener(database: Sqlite.Database | undefined, knex: KnexLike | undefined): (path: string) => Sqlite.Database {
  const Database: typeof Sqlite = database ? classOf(database) : (knex?.client.driver ?? Sqlite);
  const nativeBinding = database ? bindingOf(database) : knex?.client.config.connection.options?.nativeBinding;
  return (path) => {
    try {
      return new Database(path, { timeout: 0, ...(nativeBinding && { nativeBinding }) });
    } catch (error) {
      // better-sqlite3 13 also has an entry for each platform, which has one binding and refuses the option.
      if (!(error as Error).message.includes('"nativeBinding" option is only supported')) throw error;
      return new Database(path, { timeout: 0 });
    }
  };
}

export function sqliteExecutor(given: unknown): Executor {
  const parsed = parseOptions(options, given, ["filename", "database", "knex", "url"]);
  const { filename, url, database, knex, tablePrefix, synchronous, busyTimeout } = parsed;
  const name = knex ? fileOf(knex) : database ? pathOf(database) : (filename ?? filenameOf(url as string));
  const open = opener(database, knex);
  const target = database?.memory ? database : name === ":memory:" ? open(name) : resolve(name);
  const application = new Application({ database, knex }, { synchronous, tablePrefix });
  const files = new Files(tablePrefix, { open, target, owned: !database, synchronous });
  const store = typeof target === "string" ? `${target} ${tablePrefix}` : target;
  return new SingleWriterExecutor(sqliteSyntax(tablePrefix, application), store, files, application, busyTimeout);
}
