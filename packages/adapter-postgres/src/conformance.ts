import type { Subject } from "@strandwork/core/testing";
import { sqlSubject } from "@strandwork/sql";
import { postgresDialect } from "./dialect/index.js";
import { pgDriver } from "./drivers/pg/driver.js";
import { urlSource } from "./drivers/pg/pools.js";
import { configFor } from "./drivers/pg/url.js";

/** A temporary schema in this database, for the conformance suite. */
export const createSubject = (url: string): Promise<Subject> =>
  sqlSubject({ dialect: postgresDialect(), driver: () => pgDriver(urlSource(configFor(url), 10), url) });
