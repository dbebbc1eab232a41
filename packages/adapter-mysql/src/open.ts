import type { Backend } from "@strandwork/core";
import {
  checkKnex,
  identifier,
  isKnex,
  type KnexLike,
  parseOptions,
  poolSize,
  serverUrl,
  shaped,
  sqlBackend,
} from "@strandwork/sql";
import type mysql from "mysql2";
import { z } from "zod";
import { wholeDialect } from "./dialect/whole.js";
import { mysql2Driver } from "./drivers/mysql2/driver.js";
import { knexSource, poolSource, urlSource } from "./drivers/mysql2/pools.js";
import { configsFor } from "./drivers/mysql2/url.js";

const options = z.strictObject({
  url: serverUrl("mysql", "mariadb").optional(),
  pool: shaped<mysql.Pool>((pool: object) => "getConnection" in pool, "a mysql2 pool"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  tablePrefix: identifier.default("strandwork_"),
  poolSize,
});

export function openBackend(given: unknown): Backend {
  const { url, pool, knex, tablePrefix, poolSize = 10 } = parseOptions(options, given, ["url", "pool", "knex"]);
  if (knex) checkKnex(knex, "knex", "mysql2");
  const source = pool ? poolSource(pool) : knex ? knexSource(knex) : urlSource(configsFor(url as string), poolSize);
  return sqlBackend({ dialect: wholeDialect(tablePrefix), driver: mysql2Driver(source, pool ?? knex ?? url) });
}
