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
import type pg from "pg";
import { z } from "zod";
import { wholeDialect } from "./dialect/whole.js";
import { pgDriver } from "./drivers/pg/driver.js";
import { knexSource, poolSource, urlSource } from "./drivers/pg/pools.js";
import { configFor } from "./drivers/pg/url.js";

const url = serverUrl("postgres", "postgresql");

const options = z.strictObject({
  url: url.optional(),
  pool: shaped<pg.Pool>((pool: object) => "idleCount" in pool, "a pg Pool"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  schema: identifier.default("strandwork"),
  poolSize,
  listen: z.union([z.boolean(), url], "expected true, false or a postgres:// URL").default(true),
});

export function openBackend(given: unknown): Backend {
  const { url, pool, knex, schema, poolSize = 10, listen } = parseOptions(options, given, ["url", "pool", "knex"]);
  if (knex) checkKnex(knex, "knex", "pg");
  const direct = typeof listen === "string" ? configFor(listen, "listen") : undefined;
  const source = pool ? poolSource(pool) : knex ? knexSource(knex) : urlSource(configFor(url as string), poolSize);
  return sqlBackend({
    dialect: wholeDialect(schema, listen !== false),
    driver: pgDriver(source, pool ?? knex ?? url, direct),
  });
}
