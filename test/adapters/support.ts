import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { mysql } from "@strandwork/adapter-mysql";
import { postgres } from "@strandwork/adapter-postgres";
import { sqlite } from "@strandwork/adapter-sqlite";
import { createClient, defineJob } from "@strandwork/core";
import Database from "better-sqlite3";
import { expect, onTestFinished, vi } from "vitest";
import { query } from "../../scripts/servers/query.js";
import { databases, freshStore } from "../support/databases.js";

export const adapters = { postgres, mysql, mariadb: mysql, sqlite };
export const on = (...names) => databases.filter(({ name }) => names.includes(name));
export const servers = on("postgres", "mysql", "mariadb");

export const note = defineJob({ name: "note" });
export const awkwardText = "ü 日本 🙂 \\ \\' \" ? $1 :name %s";

export const until = (check) => vi.waitFor(check, { timeout: 45_000, interval: 20 });

const nothing = () => {};
export const quiet = { debug: nothing, info: nothing, warn: nothing, error: nothing };

/** Runs one statement on a connection of its own, and gives its rows. */
export async function run(url, text) {
  if (!url.startsWith("sqlite:")) return query(url, text);
  const database = new Database(url.slice("sqlite:".length));
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all() : statement.run();
  } finally {
    database.close();
  }
}

/** An empty database that lasts for this test. */
export async function storeFor(database) {
  const store = await freshStore(database);
  onTestFinished(store.destroy);
  return store;
}

/** A client that is closed when this test ends. */
export function clientOn(backend) {
  const client = createClient({ backend, logger: quiet });
  onTestFinished(() => client.close());
  return client;
}

export async function migrated(backend) {
  const client = clientOn(backend);
  await client.migrate();
  return client;
}

/** Takes awkward text through every kind of statement that the queue has: plain, keyed, retried, kept and locked. */
export async function exercise(client) {
  const echo = defineJob({
    name: `echo ${awkwardText}`,
    keepCompleted: true,
    backoff: 1,
    async run(payload, ctx) {
      // Twice, so that one write changes nothing.
      await ctx.progress(payload);
      await ctx.progress(payload);
      if (payload.fails && ctx.attempt === 1) throw new Error(awkwardText);
      return payload.commits ? ctx.transaction(() => payload) : payload;
    },
  });
  const text = awkwardText;
  const items = [
    { payload: { text } },
    { payload: { text, fails: true }, options: { strand: text } },
    { payload: { text, commits: true }, options: { strand: text } },
    { payload: { text }, options: { singleton: text, delay: 5 } },
    { payload: { text }, options: { concurrency: { key: text, performLimit: 1, totalLimit: 5 } } },
  ];
  const results = await client.enqueueMany(items.map((item) => ({ job: echo, ...item })));
  expect(await client.enqueue(echo, { text }, { singleton: text, onConflict: "patient" })).toMatchObject({
    id: results[3].id,
    outcome: "dropped",
  });
  const errors = [];
  const worker = await client.startWorker({ jobs: [echo], pollInterval: 20 });
  worker.on("error", ({ error }) => errors.push(error));
  for (const [i, { id }] of results.entries()) {
    await until(async () => expect(await client.jobs.get(id)).toMatchObject({ state: "completed" }));
    expect(await client.jobs.get(id)).toMatchObject({ name: echo.name, result: items[i].payload });
  }
  expect((await client.jobs.get(results[1].id)).errors).toMatchObject([{ message: text }]);
  expect(await client.jobs.count({ strand: text, state: "completed" })).toBe(2);
  expect(await client.locks.withLock(text, () => client.locks.isLocked(text))).toBe(true);
  expect(await client.workers.list()).toHaveLength(1);
  await worker.stop();
  expect(errors).toEqual([]);
}

/** Starts a script of `programs/`, which reports in lines of JSON. It is killed when this test ends. */
export function startProgram(name, args, { env = {}, flags = [] } = {}) {
  const script = fileURLToPath(new URL(`programs/${name}.js`, import.meta.url));
  const child = spawn(process.execPath, [...flags, script, ...args], {
    env: { ...process.env, ...env },
    stdio: ["pipe", "pipe", "inherit"],
  });
  const reports = [];
  createInterface(child.stdout).on("line", (line) => reports.push(JSON.parse(line)));
  const ended = once(child, "close").then(([code, signal]) => signal ?? code);
  onTestFinished(async () => {
    child.kill("SIGKILL");
    await ended;
  });
  return { child, reports, ended };
}
