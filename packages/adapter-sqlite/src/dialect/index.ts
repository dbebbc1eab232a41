import { parseOptions } from "@strandwork/sql";
import type { SqlDialect } from "@strandwork/sql/public";
import { dialectOptions, wholeDialect } from "./whole.js";

/** SQLite, for `sqlBackend` with a synchronous driver. The options mean what they do for `sqlite()`. */
export const sqliteDialect = (
  options: { tablePrefix?: string; synchronous?: "full" | "normal"; busyTimeout?: number } = {},
): SqlDialect => wholeDialect(parseOptions(dialectOptions, options));
