import type { Subject } from "@strandwork/core/testing";
import { sqlSubject } from "@strandwork/sql";
import { mysqlDialect } from "./dialect/index.js";
import { mysql2Driver } from "./drivers/mysql2/driver.js";
import { urlSource } from "./drivers/mysql2/pools.js";
import { configsFor } from "./drivers/mysql2/url.js";

/** Temporary tables in this database, for the conformance suite. */
export const createSubject = (url: string): Promise<Subject> =>
  sqlSubject({ dialect: mysqlDialect(), driver: () => mysql2Driver(urlSource(configsFor(url), 10), url) });
