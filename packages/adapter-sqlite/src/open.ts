import { resolve } from "node:path";
import { type Backend, ValidationError } from "@strandwork/core";
import { checkKnex, isKnex, type KnexLike, parseOptions, shaped, sqlBackend } from "@strandwork/sql";
import { z } from "zod";
import { dialectOptions, wholeDialect } from "./dialect/whole.js";
import { ApplicationConnections } from "./drivers/application.js";
import { chooseLibrary, driverName, libraryOf } from "./drivers/choose.js";
import { libraryDriver } from "./drivers/driver.js";
import { type Handle, type Library, pragma } from "./drivers/library.js";
import { filenameOf } from "./url.js";

const options = dialectOptions.extend({
  filename: z.string().trim().min(1, "must not be empty").optional(),
  url: z.string().optional(),
  database: shaped<Handle>(libraryOf, "a better-sqlite3 Database or a node:sqlite DatabaseSync"),
  driver: driverName,
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
});

function fileOf(knex: KnexLike): string {
  checkKnex(knex, "knex", "better-sqlite3");
  const { filename, options } = knex.client.config.connection ?? {};
  if (options?.readonly) throw new ValidationError("knex", "is read-only");
  if (typeof filename === "string" && filename && filename !== ":memory:") return filename;
  throw new ValidationError("knex", "needs connection.filename to name a file");
}

/** A file's path comes from SQLite, as the name that was given may be relative to a folder that the process has left. */
function targetOf(library: Library, database: Handle): string | Handle {
  if (!library.isOpen(database)) throw new ValidationError("database", "is closed");
  if (library.isReadOnly(database)) throw new ValidationError("database", "is read-only");
  if (library.isMemory(database)) return database;
  if (pragma(library, database, "main.locking_mode") === "exclusive")
    throw new ValidationError("database", "has locking_mode = exclusive, which would shut the queue's connections out");
  return String(library.prepare(database, "pragma database_list")([]).rows[0]?.file);
}

export const absolute = (filename: string) => (filename === ":memory:" ? filename : resolve(filename));

export function openBackend(given: unknown): Backend {
  const parsed = parseOptions(options, given, ["filename", "database", "knex", "url"]);
  const { filename, url, database, knex } = parsed;
  const name = knex ? fileOf(knex) : url === undefined ? filename : filenameOf(url);
  const library = chooseLibrary(parsed);
  const target = database ? targetOf(library, database) : absolute(name as string);
  const dialect = wholeDialect(parsed, new ApplicationConnections(library, parsed));
  return sqlBackend({ dialect, driver: libraryDriver(library, target) });
}
