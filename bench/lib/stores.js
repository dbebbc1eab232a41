// A throwaway database for one measurement: { url, version, query(text), analyze(), drop() }.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { query, withDatabase } from "../../scripts/servers/query.js";
import { Database } from "../peers/sqlite.js";

async function onServer(serverUrl, dropOptions = "") {
  const name = `strandwork_bench_${process.pid}_${Date.now()}`;
  await query(serverUrl, `CREATE DATABASE ${name}`);
  const url = withDatabase(serverUrl, name);
  const [{ version }] = await query(url, "SELECT version() AS version");
  return {
    url,
    version: /\d[\d.]*/.exec(version)[0],
    query: (text) => query(url, text),
    drop: () => query(serverUrl, `DROP DATABASE ${name} ${dropOptions}`),
  };
}

async function postgres(serverUrl) {
  const store = await onServer(serverUrl, "WITH (FORCE)");
  return { ...store, analyze: () => store.query("ANALYZE") };
}

async function mysql(serverUrl) {
  const store = await onServer(serverUrl);
  async function analyze() {
    const tables = (await store.query("SHOW TABLES")).map((row) => `\`${Object.values(row)[0]}\``);
    await store.query(`ANALYZE TABLE ${tables.join()}`);
  }
  return { ...store, analyze };
}

function sqlite(_, Library = Database) {
  const folder = mkdtempSync(join(tmpdir(), "strandwork-bench-"));
  const url = join(folder, "jobs.db");
  function run(text) {
    const database = new Library(url);
    try {
      const statement = database.prepare(text);
      return statement.reader ? statement.all() : statement.run();
    } finally {
      database.close();
    }
  }
  return {
    url,
    version: run("SELECT sqlite_version() AS version")[0].version,
    query: run,
    // Nothing analyses a SQLite file unless it is asked to, so the queues run as they would in use.
    analyze() {},
    drop: () => rmSync(folder, { recursive: true }),
  };
}

export const stores = { postgres, mysql, mariadb: mysql, sqlite };
