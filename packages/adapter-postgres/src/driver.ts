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
import type pg from "pg";
import { z } from "zod";
import { connectTo, knexSource, poolSource, urlSource } from "./connections.js";
import { postgresDialect } from "./dialect.js";
import { postgresEngine } from "./engine.js";
import { Listener } from "./listener.js";
import { configFor } from "./url.js";

const url = serverUrl("postgres", "postgresql");

const options = z.strictObject({
  url: url.optional(),
  pool: shaped<pg.Pool>((pool: object) => "idleCount" in pool, "a pg Pool"),
  knex: shaped<KnexLike>(isKnex, "a knex instance"),
  schema: identifier.default("strandwork"),
  poolSize,
  listen: z.union([z.boolean(), url], "expected true, false or a postgres:// URL").default(true),
});

export function postgresDriver(given: unknown): Driver {
  const { url, pool, knex, schema, poolSize = 10, listen } = parseOptions(options, given, ["url", "pool", "knex"]);
  if (knex) checkKnex(knex, "knex", "pg");
  const direct = typeof listen === "string" ? configFor(listen, "listen") : undefined;
  const source = pool ? poolSource(pool) : knex ? knexSource(knex) : urlSource(configFor(url as string), poolSize);
  const dialect = postgresDialect(schema, listen !== false);
  const driver: Driver = new ServerDriver(dialect, pool ?? knex ?? `${url} ${schema}`, source, postgresEngine(dialect));
  if (!listen) return driver;
  const listener = new Listener(
    dialect,
    () => (direct ? connectTo(direct) : source.dedicated()),
    // This process's workers must then be told of its callers' transactions directly.
    () => delete driver.listen,
  );
  const close = driver.close.bind(driver);
  return Object.assign(driver, {
    listen: listener.subscribe.bind(listener),
    close() {
      listener.close();
      return close();
    },
  });
}
