import type { Subject } from "@strandwork/core/testing";
import { parseOptions, sqlSubject } from "@strandwork/sql";
import { z } from "zod";
import { sqliteDialect } from "./dialect/index.js";
import { chooseLibrary, driverName } from "./drivers/choose.js";
import { libraryDriver } from "./drivers/driver.js";
import { absolute } from "./open.js";
import { filenameOf } from "./url.js";

/** Temporary tables in this file, for the conformance suite. */
export async function createSubject(
  filenameOrUrl: string,
  options: { driver?: "better-sqlite3" | "node:sqlite" } = {},
): Promise<Subject> {
  const filename = absolute(/^(sqlite3?|file):/i.test(filenameOrUrl) ? filenameOf(filenameOrUrl) : filenameOrUrl);
  const library = chooseLibrary(parseOptions(z.strictObject({ driver: driverName }), options));
  return sqlSubject({ dialect: sqliteDialect(), driver: () => libraryDriver(library, filename) });
}
