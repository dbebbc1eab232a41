// Writes the kept stores of one format: its release fills a database, and the database's own tool dumps it.
// Usage: node write.js <a built checkout of the release> <its format>
// Needs pg_dump, mariadb-dump and sqlite3 on the PATH.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { startServer } from "../../../scripts/servers/index.js";
import { query, withDatabase } from "../../../scripts/servers/query.js";
import { awkwardValues, defineApplication } from "../application.js";
import { loadRelease } from "./release.js";

const checkout = process.argv[2];
const format = Number(process.argv[3]);
const { version } = JSON.parse(readFileSync(join(checkout, "package.json"), "utf8"));
const release = await loadRelease(checkout);
const run = (program, ...args) => execFileSync(program, args, { encoding: "utf8" });

const dumps = {
  // Lines that begin with a backslash are for psql.
  postgres: (url) => run("pg_dump", "--column-inserts", "--no-owner", url).replace(/^(\\|--).*\n/gm, ""),
  mysql(url) {
    const { hostname, port, username, pathname } = new URL(url);
    const options = ["--no-defaults", "--compact", "--complete-insert", "--skip-extended-insert"];
    const dump = run("mariadb-dump", ...options, `-h${hostname}`, `-P${port}`, `-u${username}`, pathname.slice(1));
    // The first line is for MariaDB's own client.
    return dump.replace(/^\/\*M!.*\n/, "");
  },
  sqlite: (url) => run("sqlite3", url.slice("sqlite:".length), ".dump"),
};

async function emptyDatabase(name) {
  if (name === "sqlite") {
    const folder = mkdtempSync(join(tmpdir(), "strandwork-store-"));
    return { url: `sqlite:${join(folder, "jobs.db")}`, stop: () => rmSync(folder, { recursive: true }) };
  }
  const server = await startServer(name);
  // MySQL's default collation is unknown to MariaDB, which loads the same file.
  await query(server.url, `CREATE DATABASE kept${name === "mysql" ? " COLLATE utf8mb4_general_ci" : ""}`);
  return { url: withDatabase(server.url, "kept"), stop: () => server.stop() };
}

async function fill(url) {
  for (let since = 1; since <= format; since++) {
    const script = join(import.meta.dirname, `fill-format-${since}.js`);
    const filling = spawnSync(process.execPath, [script, checkout, url], { stdio: "inherit", timeout: 60_000 });
    assert.equal(filling.signal, "SIGKILL", `${script} did not reach its end`);
  }
  const client = release.connect(url);
  // With no worker left to look at it, this job's nudge stays in the store.
  const { task } = defineApplication(release);
  await client.enqueue(task, { label: "not yet admitted", ...awkwardValues }, { strand: "account:2" });
  if (format >= 2) await client.backend.inbox.add([{ name: "work", payload: '"from the inbox"' }]);
  while ((await client.workers.list()).some((worker) => worker.alive)) await sleep(50);
  await client.close();
}

for (const [name, dump] of Object.entries(dumps)) {
  const { url, stop } = await emptyDatabase(name);
  try {
    await fill(url);
    const header = `-- Written by Strandwork ${version} at ${new Date().toISOString()}, through write.js. Do not edit.`;
    const keep = (file, text) =>
      writeFileSync(
        join(import.meta.dirname, `../stores/format-${format}`, file),
        `${header}\n${text.replace(/\n{3,}/g, "\n\n")}`,
      );
    keep(`${name}.sql`, dump(url));
    if (name === "sqlite") keep("sqlite-leases.sql", dump(`${url}-leases`));
  } finally {
    await stop();
  }
}
