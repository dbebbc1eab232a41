import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createClient } from "@strandwork/core";
import Sqlite from "better-sqlite3";
import { expect, onTestFinished } from "vitest";
import { query } from "../../scripts/servers/query.js";
import { openKnex } from "../adapters/libraries.js";
import { type Database, freshStore } from "../support/databases.js";

const jobTimes = ["created_at", "run_at", "started_at", "expires_at", "wake_at"];

/** The columns that are compared with the clock, or shown beside one that is. */
const timesSince = {
  1: {
    jobs: jobTimes,
    finished_jobs: [...jobTimes, "finished_at", "remove_at"],
    marks: ["expires_at"],
    workers: ["started_at", "seen_at", "expires_at"],
    locks: ["acquired_at", "expires_at"],
    schedules: ["next_at", "last_at"],
    pipelines: ["created_at", "started_at", "finished_at", "remove_at"],
  },
  2: {
    job_lines: ["run_at"],
    idempotency_keys: ["expires_at"],
    steps: ["started_at", "finished_at"],
    waits: ["since"],
    events: ["emitted_at", "expires_at", "remove_at"],
    job_logs: ["written_at", "check_at"],
    records: ["happened_at", "remove_at"],
    failure_notices: ["created_at"],
  },
};

const { idempotency_keys, records, ...others } = { ...timesSince[1], ...timesSince[2] };
const timesNow = {
  ...others,
  jobs: [...others.jobs, "order_at"],
  finished_jobs: [...others.finished_jobs, "order_at"],
  job_lines: ["order_at"],
  enqueue_keys: idempotency_keys,
  history: records,
  limits: ["paused_until"],
};

/** Each format on each of these databases. */
export const inEachFormat = (databases: Database[]) =>
  databases.flatMap((database) => [1, 2].map((format) => ({ ...database, format })));

/** A new database that holds a kept store, as if its release had written it a moment ago. */
export async function loadKeptStore(database: Database & { format: number }) {
  const { format } = database;
  const store = await freshStore(database);
  onTestFinished(store.destroy);
  const dialect = database.name === "mariadb" ? "mysql" : database.name;
  const prefix = dialect === "postgres" ? "strandwork." : "strandwork_";
  const read = (name: string) => readFileSync(join(import.meta.dirname, `stores/format-${format}/${name}.sql`), "utf8");

  /** SQLite keeps its workers in a second file. */
  function onSqlite<T>(table: string | undefined, work: (file: Sqlite.Database) => T): T {
    const file = new Sqlite(store.options.filename + (table?.startsWith("workers") ? "-leases" : ""));
    try {
      return work(file);
    } finally {
      file.close();
    }
  }

  async function execute(script: string, table?: string) {
    if (dialect === "sqlite") onSqlite(table, (file) => file.exec(script));
    else await query(dialect === "mysql" ? withManyStatements(store.url) : store.url, script);
  }

  async function rowsOf(table: string) {
    const select = `select * from ${prefix}${table}`;
    return dialect === "sqlite" ? onSqlite(table, (file) => file.prepare(select).all()) : query(store.url, select);
  }

  /** An object is stored as JSON. */
  async function insert(table: string, ...rows: Record<string, unknown>[]) {
    function literal(value: unknown): string {
      if (value === null || typeof value === "number") return String(value);
      const text = (typeof value === "string" ? value : JSON.stringify(value)).replaceAll("'", "''");
      return `'${dialect === "mysql" ? text.replaceAll("\\", "\\\\") : text}'`;
    }
    const insertion = (row) =>
      `insert into ${prefix}${table} (${Object.keys(row)}) values (${Object.values(row).map(literal)})`;
    await execute(rows.map(insertion).join(";\n"), table);
  }

  /** Runs what `migrate sql` prints, as a user's own tool would. It stops short of the first statement that fits `until`. */
  async function runPrinted(until?: RegExp) {
    const statements = connect().backend.migrationSql(format);
    const end = until && statements.findIndex((statement) => until.test(statement));
    expect(end).not.toBe(-1);
    const knex = openKnex(database.name, store.url);
    try {
      await knex.transaction(async (one) => {
        for (const statement of statements.slice(0, end)) await one.raw(statement);
      });
    } finally {
      await knex.destroy();
    }
  }

  /** A server's clock cannot be moved, so the stored times are. */
  async function shiftTimes(ms: number, times: Record<string, string[]>, suffix = "") {
    for (const [table, columns] of Object.entries(times)) {
      const shifts = columns.map((column) => `${column} = ${column} + ${ms}`);
      await execute(`update ${prefix}${table}${suffix} set ${shifts}`, table);
    }
  }

  function connect() {
    const client = createClient({ backend: store.backend() });
    onTestFinished(() => client.close());
    return client;
  }

  const dump = read(dialect);
  await execute(dump);
  if (dialect === "sqlite") await execute(read("sqlite-leases"), "workers");
  const age = Date.now() - Date.parse(dump.match(/^-- Written .* at (\S+),/)[1]);
  // By whole seconds, so that a slot of the every-second schedule stays a slot.
  await shiftTimes(Math.floor(age / 1000) * 1000, { ...timesSince[1], ...(format >= 2 && timesSince[2]) });
  const tables = [...dump.matchAll(/^CREATE TABLE `?strandwork[._](\w+)/gm)].map(([, name]) => name);
  const letPass = (ms: number) => shiftTimes(-ms, timesNow, "_v3");
  return { url: store.url, prefix, tables, connect, execute, insert, rowsOf, runPrinted, letPass };
}

function withManyStatements(text: string) {
  const url = new URL(text);
  url.searchParams.set("multipleStatements", "true");
  return url.href;
}
