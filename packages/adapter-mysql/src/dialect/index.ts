import { identifier, parseOptions } from "@strandwork/sql";
import type { SqlDialect } from "@strandwork/sql/public";
import { z } from "zod";
import { wholeDialect } from "./whole.js";

const dialectOptions = z.strictObject({ tablePrefix: identifier.default("strandwork_") });

/** MySQL or MariaDB, for `sqlBackend`. The default prefix is `"strandwork_"`. */
export const mysqlDialect = (options: { tablePrefix?: string } = {}): SqlDialect =>
  wholeDialect(parseOptions(dialectOptions, options).tablePrefix);
