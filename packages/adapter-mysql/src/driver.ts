import {
  checkKnex,
  type Driver,
  identifier,
  isKnex,
  type KnexLike,
  parseOptions,
  poolSize,
  ServerDriver,
  serverUrl,
  shaped,
} from "@strandwork/sql";
import type mysql from "mysql2";
import { z } from "zod";
import { knexSource, poolSource, urlSource } from "./connections.js";
import { mysqlDialect } from "./dialect.js";
import { mysqlEngine } from "./engine.js";
import { configFor } from "./url.js";

const options = z.strictObject({
  url: serverUrl("mysql", "mariadb").optional(),
  pool: shaped<mysql.Pool>((pool: object) => "getConnection" in pool, "a mysql2 pool"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  tablePrefix: identifier.default("strandwork_"),
  poolSize,
});

export function mysqlDriver(given: unknown): Driver {
  const { url, pool, knex, tablePrefix, poolSize = 10 } = parseOptions(options, given, ["url", "pool", "knex"]);
  if (knex) checkKnex(knex, "knex", "mysql2");
  const source = pool ? poolSource(pool) : knex ? knexSource(knex) : urlSource(configFor(url as string), poolSize);
  return new ServerDriver(mysqlDialect(tablePrefix), pool ?? knex ?? `${url} ${tablePrefix}`, source, mysqlEngine);
}
