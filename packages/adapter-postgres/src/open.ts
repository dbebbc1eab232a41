import { ValidationError } from "@strandwork/core";
import {
  checkKnex,
  type Driver,
  identifier,
  isKnex,
  type KnexLike,
  parseOptions,
  poolSize,
  serverUrl,
  shaped,
  type WholeDialect,
} from "@strandwork/sql";
import type pg from "pg";
import { z } from "zod";
import { wholeDialect } from "./dialect/whole.js";
import { pgDriver } from "./drivers/pg/driver.js";
import { knexSource, poolSource, urlSource } from "./drivers/pg/pools.js";
import { waysTo } from "./drivers/pg/url.js";
import { pgliteDriver } from "./drivers/pglite/driver.js";
import type { Pglite } from "./drivers/pglite/turns.js";
import type { Instance } from "./drivers/postgres-js/connection.js";
import { postgresJsDriver } from "./drivers/postgres-js/driver.js";
import { isPostgresJs } from "./drivers/postgres-js/statements.js";

const url = serverUrl("postgres", "postgresql");

const options = z.strictObject({
  url: url.optional(),
  pool: shaped<pg.Pool>((pool: object) => "idleCount" in pool, "a pg Pool"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  sql: shaped<Instance>(
    (sql: object) => isPostgresJs(sql) && "options" in sql,
    "the sql that postgres() of postgres.js gives",
  ),
  pglite: shaped<Pglite>((db: object) => "onNotification" in db && "isInTransaction" in db, "a PGlite instance"),
  schema: identifier.default("strandwork"),
  poolSize,
  listen: z.union([z.boolean(), url], "expected true, false or a postgres:// URL").default(true),
});

function driverFor({ url, pool, knex, sql, pglite, poolSize = 10, listen }: z.output<typeof options>): Driver {
  const listenUrl = typeof listen === "string" ? listen : undefined;
  if (pglite && listenUrl) throw new ValidationError("listen", "PGlite has no server for a URL to name");
  if (pglite) return pgliteDriver(pglite);
  const direct = listenUrl ? waysTo(listenUrl, "listen") : undefined;
  if (sql) return postgresJsDriver(sql, listenUrl);
  if (knex) checkKnex(knex, "knex", "pg");
  const source = pool ? poolSource(pool) : knex ? knexSource(knex) : urlSource(waysTo(url as string), poolSize);
  return pgDriver(source, pool ?? knex ?? url, direct);
}

/** Checks the options of `postgres`, and gives what `sqlBackend` takes. */
export function partsOf(given: unknown): { dialect: WholeDialect; driver: Driver } {
  const parsed = parseOptions(options, given, ["url", "pool", "knex", "sql", "pglite"]);
  return { dialect: wholeDialect(parsed.schema, parsed.listen !== false), driver: driverFor(parsed) };
}
