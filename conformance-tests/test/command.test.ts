import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { dirname } from "node:path";
import { promisify } from "node:util";
import { createClient, defineJob } from "@strandwork/core";
import Sqlite from "better-sqlite3";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { query } from "../../scripts/servers/query.js";
import { databases, freshStore } from "../../test/support/databases.js";
import { areas } from "../src/cases/index.js";

function start(...args) {
  const running = promisify(execFile)(process.execPath, ["../bin.js", ...args], { cwd: import.meta.dirname });
  const { child } = running;
  const ended = running
    .catch((error) => error)
    .then(({ code = 0, stdout, stderr }) => ({ status: code, stdout, stderr }));
  onTestFinished(() => void child.kill("SIGKILL"));
  return { child, ended };
}

const run = (...args) => start(...args).ended;

test("a backend with no optional part passes, and what it lacks is listed", async () => {
  const { status, stdout, stderr } = await run("--backend", "modules/minimal.js", "--json", "--only", "store:");
  expect(stderr).toMatch(/^25 of \d+ cases \(store\)$/m);
  const report = JSON.parse(stdout);
  expect(report.cases.filter((result) => result.status === "failed")).toEqual([]);
  expect([status, report.backend, report.status]).toEqual([0, "minimal", "passed"]);
  expect(report.counts.passed).toBeGreaterThan(50);
  const lacking = report.cases.flatMap((result) => result.needs ?? []);
  expect(lacking).toEqual(expect.arrayContaining(["createSync", "subscribe", "advance"]));
});

test("--tag runs the cases that have the tag, among those that --only leaves", async () => {
  const { status, stdout } = await run(
    "--backend",
    "modules/minimal.js",
    "--json",
    "--tag",
    "driver",
    "--only",
    "client:",
  );
  const names = JSON.parse(stdout).cases.map(({ name }) => name);
  expect(status).toBe(0);
  expect(names).toEqual(areas.client.filter(({ tags }) => tags?.includes("driver")).map(({ name }) => name));
  expect(names.length).toBeLessThan(areas.client.length);
});

test("a failure is reported under its promise, with status 1", async () => {
  const { status, stdout } = await run("--backend", "modules/faulty.js", "--only", "a stale token cannot");
  expect(status).toBe(1);
  expect(stdout).toMatch(/^FAIL +Nothing stale is written: 11 passed, 1 failed, 1 unsupported$/m);
  expect(stdout).toContain("FAILED store: a stale token cannot store progress");
  expect(stdout).toContain("unsupported (needs transact): a stale token cannot commit a transaction");
});

test("an error that nothing catches fails its case, and is printed as plain text", async () => {
  const { status, stdout } = await run("--backend", "modules/faulty.js", "--only", "claimsOf and unlock");
  expect(status).toBe(1);
  expect(stdout).toContain("Nobody catches \uFFFD[2Jthis");
});

test.each([
  [[], "Give one URL"],
  [["sqlite:a", "--backend", "b"], "Give one URL"],
  [["oracle://app:hunter2@localhost/app"], "must start with postgres://"],
  [["--backend", "modules/none.js"], "none.js"],
  [["--backend", "../dist/case.js"], 'must export a function named "subject" or "backend"'],
  [["--backend", "modules/minimal.js", "--only", "no such case"], "No case matches"],
  [["--backend", "modules/minimal.js", "--only", "10,000 jobs", "--quick"], "No case matches"],
  [["--backend", "modules/minimal.js", "--tag", "drivers"], 'There is no tag "drivers". The tags are: driver'],
  [["--backend", "modules/incomplete.js"], "lacks required members: claimsOf, prune"],
  [["--jsn"], "--jsn"],
])("%j cannot run, and says why", async (args, reason) => {
  const { status, stdout, stderr } = await run(...args);
  expect([status, stdout]).toEqual([2, ""]);
  expect(stderr).toContain(reason);
  expect(stderr).not.toContain("hunter2");
});

async function objectsOf({ name }, { url, options }) {
  if (name === "sqlite") {
    const database = new Sqlite(options.filename);
    const names = database.prepare("SELECT name FROM sqlite_schema ORDER BY name").all();
    database.close();
    return { names, files: readdirSync(dirname(options.filename)).filter((file) => !/-(wal|shm)$/.test(file)) };
  }
  if (name !== "postgres") return query(url, "SHOW TABLES");
  return query(
    url,
    "SELECT nspname, relname FROM pg_namespace n LEFT JOIN pg_class ON relnamespace = n.oid WHERE nspname !~ '^pg_' ORDER BY 1, 2",
  );
}

describe.each(databases)("on $name", (database) => {
  async function storeInUse() {
    const store = await freshStore(database);
    const client = createClient({ backend: await store.backend() });
    onTestFinished(() => client.close().then(store.destroy));
    await client.migrate();
    await client.enqueue(defineJob({ name: "job" }), "the application's");
    await client.workers.list();
    const state = async () => ({ objects: await objectsOf(database, store), jobs: await client.jobs.list() });
    return { store, state, before: await state() };
  }

  test("it passes beside a queue that is in use, and leaves all as it was", async () => {
    const { store, state, before } = await storeInUse();
    const { status, stdout } = await run(store.url, "--only", "store: recovery");
    const server = { postgres: "PostgreSQL", mysql: "MySQL", mariadb: "MariaDB", sqlite: "SQLite" }[database.name];
    const version = /[\d.]+( \(.+\))?/.source;
    expect(stdout).toMatch(new RegExp(`^On ${server} ${version}, the backend passed the suite: 4 passed\\.$`, "m"));
    expect(status).toBe(0);
    expect(await state()).toEqual(before);
  });

  test("it cleans up after an interrupt, and after a second one", async () => {
    const { store, state, before } = await storeInUse();
    const { child, ended } = start(store.url, "--json");
    await vi.waitFor(async () => expect(await state()).not.toEqual(before), { timeout: 30_000, interval: 200 });
    child.kill("SIGINT");
    child.stderr.once("data", () => child.kill("SIGINT"));
    const { status, stdout } = await ended;
    expect([status, JSON.parse(stdout).status]).toEqual([130, "interrupted"]);
    expect(await state()).toEqual(before);
  });
});
