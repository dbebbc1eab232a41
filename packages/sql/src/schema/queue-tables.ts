import { z } from "zod";
import { identifier, parseOptions } from "../options/options.js";
import { storedName, tableNames } from "./tables.js";

const queueTablesOptions = z.strictObject({ tablePrefix: identifier.default("strandwork_") });

/** The names of the queue's tables on MySQL and SQLite, for a schema tool that must be told to leave each alone. */
export function queueTables(options: { tablePrefix?: string } = {}): string[] {
  const { tablePrefix } = parseOptions(queueTablesOptions, options);
  return tableNames.map((table) => tablePrefix + storedName(table));
}
