import { identifier, parseOptions } from "@strandwork/sql";
import type { SqlDialect } from "@strandwork/sql/public";
import { z } from "zod";
import { wholeDialect } from "./whole.js";

const dialectOptions = z.strictObject({ schema: identifier.default("strandwork") });

/** PostgreSQL, for `sqlBackend`. The default schema is `"strandwork"`. */
export const postgresDialect = (options: { schema?: string } = {}): SqlDialect =>
  wholeDialect(parseOptions(dialectOptions, options).schema, true);
