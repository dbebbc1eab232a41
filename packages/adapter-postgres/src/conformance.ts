import type { Subject } from "@strandwork/core/testing";
import { sqlSubject } from "@strandwork/sql";
import { postgresDialect } from "./dialect/index.js";
import type { PostgresOptions } from "./index.js";
import { partsOf } from "./open.js";

/** A temporary schema in this database, for the conformance suite. */
export function createSubject(source: string | Pick<PostgresOptions, "sql" | "pglite">): Promise<Subject> {
  const options = typeof source === "string" ? { url: source } : source;
  return sqlSubject({ dialect: postgresDialect(), driver: () => partsOf(options).driver });
}
