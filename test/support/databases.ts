import { randomBytes } from "node:crypto";
import { mkdtemp, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { inject } from "vitest";
import { backendFor } from "../../examples/backend.js";
import { query, withDatabase } from "../../scripts/servers/query.js";

export interface Database {
  name: "postgres" | "mysql" | "mariadb" | "sqlite";
  url: string;
}

/** The databases of this run. */
export const databases: Database[] = inject("databases");

/** A long run, or one that names its databases, leaves none out. */
const inFull = Boolean(process.env.STRANDWORK_LONG || process.env.DATABASES);
const has = (wanted: string) => databases.some(({ name }) => name === wanted);

/** One database for each adapter, for tests that start many processes: MariaDB stands aside for MySQL. */
export const onePerAdapter = databases.filter(({ name }) => inFull || name !== "mariadb" || !has("mysql"));

/**
 * pg's `pool.end()` resolves before its connections have closed. A forced drop would send those an error that nothing
 * listens for any more, so they get two seconds to go.
 */
const waitForSessions = (database: string) => `DO $$ BEGIN
  FOR i IN 1..200 LOOP
    EXIT WHEN NOT EXISTS (SELECT FROM pg_stat_activity WHERE datname = '${database}' AND backend_type = 'client backend');
    PERFORM pg_sleep(0.01), pg_stat_clear_snapshot();
  END LOOP;
END $$`;

async function create({ name, url }: Database) {
  if (name === "sqlite") {
    const folder = await mkdtemp(join(dirname(url.slice("sqlite:".length)), "store-"));
    const filename = join(folder, "jobs.db");
    return {
      url: `sqlite:${filename}`,
      options: { filename },
      destroy: () => rm(folder, { recursive: true, force: true }),
    };
  }
  const database = `strandwork_test_${randomBytes(6).toString("hex")}`;
  await query(url, `CREATE DATABASE ${database}`);
  const own = withDatabase(url, database);
  return {
    url: own,
    options: { url: own },
    async destroy() {
      if (name === "postgres") await query(url, waitForSessions(database));
      await query(url, `DROP DATABASE IF EXISTS ${database}${name === "postgres" ? " WITH (FORCE)" : ""}`);
    },
  };
}

/** A new empty database on that server. `options` are its adapter's; `backend(more)` opens a new, unmigrated backend. */
export async function freshStore(database: Database) {
  const store = await create(database);
  return { ...store, backend: (more = {}) => backendFor(store.url, more) };
}
