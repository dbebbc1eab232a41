import { createRequire } from "node:module";
import { UnsupportedError, ValidationError } from "@strandwork/core";
import type { KnexLike } from "@strandwork/sql";
import { z } from "zod";
import { betterSqlite3, classOf, isBetterSqlite3 } from "./better-sqlite3.js";
import type { Library } from "./library.js";
import { isDatabaseSync, nodeSqlite } from "./node-sqlite.js";
import requireBetterSqlite3 from "./require-better-sqlite3.cjs";

export const driverName = z.enum(["better-sqlite3", "node:sqlite"]).optional();
type DriverName = z.output<typeof driverName>;

export const libraryOf = (value: object): DriverName =>
  isBetterSqlite3(value) ? "better-sqlite3" : isDatabaseSync(value) ? "node:sqlite" : undefined;

/** An install that is broken is an error. The application may be using it, so another library must not stand in. */
function installedBetterSqlite3(): unknown {
  const loaded = requireBetterSqlite3();
  if (typeof loaded === "function") return loaded;
  try {
    if (!import.meta.url) throw loaded;
    // A bundle in ES module format has no `require` of its own.
    return createRequire(import.meta.url)("better-sqlite3");
  } catch (error) {
    if (/^Cannot find (module|package) ['"]better-sqlite3['"]/.test((error as Error).message)) return undefined;
    throw error;
  }
}

/** The library of the application's own connection, or else the one named, or else whichever there is. */
export function chooseLibrary(source: { driver?: DriverName; database?: object; knex?: KnexLike }): Library {
  const { database, knex } = source;
  const given = knex ? "better-sqlite3" : database && libraryOf(database);
  const { driver = given } = source;
  if (given && given !== driver)
    throw new ValidationError("driver", `is ${driver}, but your ${knex ? "knex" : "database"} uses ${given}`);
  if (driver === "node:sqlite") return nodeSqlite("use better-sqlite3");
  const Database = database ? classOf(database) : (knex?.client.driver ?? installedBetterSqlite3());
  if (Database) return betterSqlite3(Database, source);
  if (driver) throw new UnsupportedError(driver, "better-sqlite3 is not installed. Run: npm install better-sqlite3");
  return nodeSqlite("run: npm install better-sqlite3");
}
