import type { Subject } from "@strandwork/core/testing";
import { sqlSubject } from "@strandwork/sql";
import { sqliteDialect } from "./dialect/index.js";
import { betterSqlite3 } from "./drivers/better-sqlite3.js";
import { libraryDriver } from "./drivers/driver.js";
import { absolute } from "./open.js";
import { filenameOf } from "./url.js";

/** Temporary tables in this file, for the conformance suite. */
export async function createSubject(filenameOrUrl: string): Promise<Subject> {
  const filename = absolute(/^(sqlite3?|file):/i.test(filenameOrUrl) ? filenameOf(filenameOrUrl) : filenameOrUrl);
  const library = betterSqlite3({});
  return sqlSubject({ dialect: sqliteDialect(), driver: () => libraryDriver(library, filename) });
}
