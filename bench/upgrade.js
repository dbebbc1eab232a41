// Fills a store of format 2 with jobs in mixed states, and measures its upgrade while an application writes to the inbox.
import assert from "node:assert/strict";
import { fork } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { createClient } from "@strandwork/core";
import Sqlite from "better-sqlite3";
import { backendFor } from "../examples/backend.js";
import { startServer } from "../scripts/servers/index.js";
import { query } from "../scripts/servers/query.js";
import { stores } from "./lib/stores.js";

const now = Date.now();
const later = (n) => ({ stage: 1, run_at: now + 1e9 + n, wake_at: now + 1e9 + n });
const ended = (n, stage) => ({ stage, attempts: 1, started_at: now + n, finished_at: now + n + 5 });
const run = (n) => ({ attempt: 1, at: now + n + 5, workerId: "host:1234:b349a3cb" });
const stack = `Error: The card was declined${"\n    at charge (file:///app/src/billing/charge.js:12:34)".repeat(8)}`;

/** Each kind's share of the jobs in percent, and what 0.2.0 stored for its nth job. 57% have settings. */
const kinds = {
  ready: [30, () => ({})],
  stranded: [10, (n) => ({ stage: 0, behind: 1, place: n, strand: `account:${n % 2003}` })],
  failed: [3, (n) => ({ ...ended(n, 10), errors: [{ name: "Error", message: "Declined", stack, ...run(n) }] })],
  scheduled: [10, (n) => ({ ...later(n), settings: { maxAttempts: 5, timeout: 30_000 } })],
  limited: [5, (n) => ({ stage: 3, concurrency_key: `host:${n % 53}`, settings: { performLimit: 5 } })],
  fair: [
    10,
    (n) => ({
      stage: 3,
      concurrency_key: `strandwork:line:f${String(n % 1009).padEnd(28, "-")}`,
      settings: {
        fairness: { tenant: `tenant:${n % 1009}`, weight: 1 },
        keys: [{ key: "api", performLimit: 20 }],
        general: true,
      },
    }),
  ],
  sleeping: [
    5,
    (n) => ({
      ...later(n),
      settings: {
        journal: { name: String(n), round: 0 },
        general: true,
        suspension: { kind: "sleep", step: "cool off", waiting: 1, size: 2, timed: true },
      },
    }),
  ],
  completed: [
    27,
    (n) => ({ ...ended(n, 9), settings: { keepCompleted: true, notes: [{ kind: "completed", ...run(n) }] } }),
  ],
};
const inTurn = Object.values(kinds).flatMap(([percent, make]) => Array(percent).fill(make));

// biome-ignore format: the columns that the kinds set
const blank = {
  stage: 5, behind: 0, attempts: 0, place: null, wake_at: null, started_at: null,
  strand: null, concurrency_key: null, settings: null, errors: null,
};

function jobOf(n) {
  const payload = { orderId: n, email: `customer${n}@example.com`, note: "x".repeat(80) };
  const names = { queue: "bench", name: "order", tag: "order" };
  return { id: n, created_at: now + n, run_at: now + n, ...names, payload, ...blank, ...inTurn[n % 100](n) };
}

function stepsOf({ settings }) {
  const step = (name, kind, slot) => {
    const details = { name, kind, round: 0 };
    return { name: settings.journal.name, slot, started_at: now, details, body: '{"id":"ch_123"}' };
  };
  return settings?.journal ? [step("charge", "step", 0), step("cool off", "sleep", 1)] : [];
}

/** The SQL of one database. `execute` takes several statements, and `select` gives the rows of one. */
function sqlOf(name, { url }) {
  if (name === "sqlite") {
    const file = new Sqlite(url, { timeout: 600_000 });
    file.pragma("journal_mode = wal");
    const [execute, select] = [(text) => file.exec(text), (text) => file.prepare(text).all()];
    return { dialect: name, prefix: "strandwork_", url: `sqlite:${url}`, execute, select, close: () => file.close() };
  }
  const [dialect, prefix, options] =
    name === "postgres" ? [name, "strandwork.", ""] : ["mysql", "strandwork_", "?multipleStatements=true"];
  const execute = (text) => query(url + options, text);
  return { dialect, prefix, url, execute, select: execute, close() {} };
}

async function fill({ dialect, prefix, execute }, total) {
  const literal = (value) => {
    if (value === null || typeof value === "number") return String(value);
    const text = typeof value === "string" ? value : JSON.stringify(value);
    return `'${dialect === "mysql" ? text.replaceAll("\\", "\\\\") : text}'`;
  };
  const insert = (table, rows) =>
    rows.length &&
    execute(
      `insert into ${prefix}${table} (${Object.keys(rows[0])}) values ${rows.map((row) => `(${Object.values(row).map(literal)})`)}`,
    );
  await execute(readFileSync(new URL(`../test/upgrades/stores/format-2/${dialect}.sql`, import.meta.url), "utf8"));
  await execute(`delete from ${prefix}workers`);
  for (let from = 0; from < total; from += 5000) {
    // Beyond the ids of the kept store's own jobs.
    const jobs = Array.from({ length: Math.min(5000, total - from) }, (_, i) => jobOf(1000 + from + i));
    await insert(
      "jobs",
      jobs.filter((job) => !job.finished_at),
    );
    await insert(
      "finished_jobs",
      jobs.filter((job) => job.finished_at),
    );
    await insert("steps", jobs.flatMap(stepsOf));
  }
}

/** In a process of its own, so that the memory is that of the upgrade alone. */
async function migrate(url) {
  const client = createClient({ backend: backendFor(url) });
  let progress;
  const began = performance.now();
  await client.migrate({ onProgress: (latest) => (progress = latest) });
  const seconds = (performance.now() - began) / 1000;
  assert.equal(progress.moved, progress.total);
  await client.close();
  process.send({ seconds, megabytes: peakKilobytes() / 1024 }, () => process.disconnect());
}

/** On Linux, `maxRSS` starts at that of the parent. */
const peakKilobytes = () =>
  process.platform === "linux"
    ? Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))[1])
    : process.resourceUsage().maxRSS;

async function measure(sql, total) {
  const { prefix, execute, select } = sql;
  const child = fork(import.meta.filename, ["--migrate", sql.url]);
  let [figures, ended, longestWait] = [undefined, false, 0];
  child.on("message", (message) => (figures = message));
  const exit = once(child, "close").finally(() => (ended = true));
  while (!ended) {
    const began = performance.now();
    await execute(`insert into ${prefix}inbox (name) values ('order')`);
    longestWait = Math.max(longestWait, performance.now() - began);
    await sleep(100);
  }
  assert.equal((await exit)[0], 0, "The upgrade failed");
  const count = (table) => `(select count(*) from ${prefix}${table}_v3 where id >= 1000)`;
  assert.equal(Number((await select(`select ${count("jobs")} + ${count("finished_jobs")} as n`))[0].n), total);
  return [figures.seconds.toFixed(1), Math.round(figures.megabytes), Math.round(longestWait)];
}

const { values } = parseArgs({
  options: {
    databases: { type: "string", default: "postgres,mysql,sqlite" },
    jobs: { type: "string", default: "1000000" },
    migrate: { type: "string" },
  },
});

if (values.migrate) await migrate(values.migrate);
else {
  console.log("| Database | Seconds | Peak memory, MB | Longest insert into the inbox, ms |\n| - | - | - | - |");
  for (const name of values.databases.split(",")) {
    const url = process.env[`STRANDWORK_${name.toUpperCase()}_URL`];
    const server = url || name === "sqlite" ? { url } : await startServer(name, { durable: true });
    const store = await stores[name](server.url, Sqlite);
    const sql = sqlOf(name, store);
    try {
      await fill(sql, Number(values.jobs));
      await store.analyze();
      console.log(`| ${name} ${store.version} | ${(await measure(sql, Number(values.jobs))).join(" | ")} |`);
    } finally {
      sql.close();
      await store.drop();
      await server.stop?.();
    }
  }
}
