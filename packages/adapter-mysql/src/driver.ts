import { ValidationError } from "@strandwork/core";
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

const options = z.strictObject({
  url: serverUrl("mysql", "mariadb").optional(),
  pool: shaped<mysql.Pool & { pool?: mysql.Pool }>((pool: object) => "getConnection" in pool, "a mysql2 pool"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  tablePrefix: identifier.default("strandwork_"),
  poolSize,
});

/** The driver's own error for a bad URL would repeat it, password and all. */
function checkUrl(url: string) {
  if (!URL.canParse(url) || /%(?![0-9a-f]{2})/i.test(url))
    throw new ValidationError("url", "cannot be parsed; percent-encode any special character in the password");
  if (new URL(url).pathname.length < 2) throw new ValidationError("url", "names no database");
}

export function mysqlDriver(given: unknown): Driver {
  const { url, pool, knex, tablePrefix, poolSize = 10 } = parseOptions(options, given, ["url", "pool", "knex"]);
  if (knex) checkKnex(knex, "knex", "mysql2");
  if (url) checkUrl(url);
  const source = pool ? poolSource(pool.pool ?? pool) : knex ? knexSource(knex) : urlSource(url as string, poolSize);
  return new ServerDriver(mysqlDialect(tablePrefix), pool ?? knex ?? `${url} ${tablePrefix}`, source, mysqlEngine);
}
