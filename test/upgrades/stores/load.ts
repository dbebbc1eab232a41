import { readFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { onTestFinished } from "vitest";
import { query } from "../../../scripts/servers/query.js";
import { type Database, freshStore } from "../../support/databases.js";

const jobTimes = ["created_at", "run_at", "started_at", "expires_at", "wake_at"];

/** The columns of format 1 that are compared with the clock, or shown beside one that is. */
const times = {
  jobs: jobTimes,
  finished_jobs: [...jobTimes, "finished_at", "remove_at"],
  marks: ["expires_at"],
  workers: ["started_at", "seen_at", "expires_at"],
  locks: ["acquired_at", "expires_at"],
  schedules: ["next_at", "last_at"],
  pipelines: ["created_at", "started_at", "finished_at", "remove_at"],
};

const read = (name: string) => readFileSync(join(import.meta.dirname, `${name}.sql`), "utf8");

/** A new database that holds the kept store, as if the release had written it a moment ago. */
export async function loadKeptStore(database: Database) {
  const store = await freshStore(database);
  onTestFinished(store.destroy);
  const dialect = database.name === "mariadb" ? "mysql" : database.name;
  const prefix = dialect === "postgres" ? "strandwork." : "strandwork_";

  /** SQLite keeps its workers in a second file, whose name has this `suffix`. */
  async function execute(script: string, suffix = "") {
    if (dialect === "sqlite") new Sqlite(store.options.filename + suffix).exec(script).close();
    else await query(dialect === "mysql" ? withManyStatements(store.url) : store.url, script);
  }

  /** A server's clock cannot be moved, so the stored times are. */
  async function shiftTimes(ms: number) {
    for (const [table, columns] of Object.entries(times)) {
      const shifts = columns.map((column) => `${column} = ${column} + ${ms}`);
      await execute(`update ${prefix}${table} set ${shifts}`, table === "workers" ? "-leases" : "");
    }
  }

  const dump = read(dialect);
  await execute(dump);
  if (dialect === "sqlite") await execute(read("sqlite-leases"), "-leases");
  const age = Date.now() - Date.parse(dump.match(/^-- Written .* at (\S+),/)[1]);
  // By whole seconds, so that a slot of the every-second schedule stays a slot.
  await shiftTimes(Math.floor(age / 1000) * 1000);
  return { url: store.url, letPass: (ms: number) => shiftTimes(-ms) };
}

function withManyStatements(text: string) {
  const url = new URL(text);
  url.searchParams.set("multipleStatements", "true");
  return url.href;
}
