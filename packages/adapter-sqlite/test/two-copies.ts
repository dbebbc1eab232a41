import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, existsSync, readFileSync, renameSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { sqlite } from "@strandwork/adapter-sqlite";
import { defineJob } from "@strandwork/core";
import { expect, onTestFinished, test } from "vitest";
import { clientOn, migrated, note, storeFor, until } from "../../../test/adapters/support.js";

const driver = process.versions.sqlite ? "node:sqlite" : "better-sqlite3";
const prelude = (filename) => `
  import { setTimeout as sleep } from "node:timers/promises";
import { sqlite } from "@strandwork/adapter-sqlite";
  import { createClient, defineJob } from "@strandwork/core";
  const client = createClient({ backend: sqlite(${JSON.stringify({ filename, driver })}) });
  const note = defineJob({ name: "note" });`;

/** `openSame` opens a file with the adapter's copy of SQLite, and `openOther` with another. */
export function twoCopies(database, adapterOn, openSame, openOther) {
  const linux = test.runIf(process.platform === "linux");

  async function start(share = false) {
    const { filename } = (await storeFor(database)).options;
    const db = share ? openSame(filename) : undefined;
    const client = await migrated(db ? sqlite({ database: db }) : adapterOn(filename));
    const args = (code) => ["--input-type=module", "--no-warnings", "-e", `${prelude(filename)}; ${code}`];
    const elsewhere = (code) => execFileSync(process.execPath, args(code), { encoding: "utf8" });
    const stored = (filter = {}) =>
      Number(elsewhere(`console.log(await client.jobs.count(${JSON.stringify(filter)}))`));
    /** Starts a process that runs `first`. Gives a function that kills it, or lets it go on with `later`. */
    async function beside(first, later) {
      const code = `${first}; console.log("ready"); process.stdin.resume().on("end", async () => { ${later} })`;
      const child = spawn(process.execPath, args(code), { stdio: ["pipe", "pipe", "inherit"] });
      onTestFinished(() => void child.kill("SIGKILL"));
      await once(child.stdout, "data");
      return (signal?) => {
        if (signal) child.kill(signal);
        else child.stdin.end();
        return once(child, "exit");
      };
    }
    function peek(path = filename) {
      const other = openOther(path);
      other.prepare("select count(*) from sqlite_schema").get();
      other.close();
    }
    return { filename, db, client, elsewhere, stored, beside, peek };
  }

  test("every enqueue is stored after another copy has read the file once", async () => {
    const { filename, client, stored, peek } = await start();
    await client.enqueue(note, 0);
    peek();
    expect(existsSync(`${filename}-wal`)).toBe(false);
    for (let n = 1; n < 9; n++) await client.enqueue(note, n);
    peek();
    client.enqueueSync(note, 9);
    expect(stored()).toBe(10);
  });

  test("a worker goes on hearing of other processes' jobs, and they see its results and its lease", async () => {
    const { filename, client, elsewhere, stored, peek } = await start();
    await client.startWorker({
      jobs: [defineJob({ name: "note", keepCompleted: true, run: () => peek() })],
      lease: 3000,
    });
    peek();
    peek(`${filename}-leases`);
    const since = Date.now();
    elsewhere("await client.enqueue(note, 1, { keepCompleted: true })");
    await until(() => expect(stored({ state: "completed" })).toBe(1));
    const seenAt = () => Number(elsewhere("console.log(Number((await client.workers.list())[0].seenAt))"));
    await until(() => expect(seenAt()).toBeGreaterThan(since));
  });

  test("a ctx.transaction that loses the log meanwhile is run again, and takes effect once", async () => {
    const { client, stored, peek } = await start();
    const run = (_, ctx) =>
      ctx.transaction((tx) => {
        client.enqueueSync(note, ctx.attempt, { tx });
        if (ctx.attempt === 1) peek();
      });
    const job = defineJob({ name: "pay", backoff: 1, keepCompleted: true, run });
    const { id } = await client.enqueue(job);
    await client.startWorker({ jobs: [job] });
    await until(async () => expect(await client.jobs.get(id)).toMatchObject({ state: "completed", attempts: 2 }));
    expect(stored({ name: "note" })).toBe(1);
  });

  test.for(["enqueues", "closes"])("a killed process's commits survive when the adapter then %s", async (next) => {
    const { client, stored, beside, peek } = await start();
    peek();
    await (await beside("await client.enqueue(note, 1)", ""))("SIGKILL");
    await (next === "closes" ? client.close() : client.enqueue(note, 2));
    expect(stored()).toBe(next === "closes" ? 1 : 2);
  });

  test("a killed process's commits survive when a process ends with its adapter open", async () => {
    const { filename, client, stored, beside } = await start();
    await client.close();
    const dropLocks = `await client.jobs.count();
      for (const end of ["", "-shm"]) (await import("node:fs")).readFileSync(${JSON.stringify(filename)} + end)`;
    const endIdle = await beside(dropLocks, "");
    await (await beside("await client.jobs.count()", "await client.close()"))();
    expect(existsSync(`${filename}-wal`)).toBe(process.platform === "win32");
    await (await beside("await client.enqueue(note, 1)", ""))("SIGKILL");
    await endIdle();
    expect(stored()).toBe(1);
  });

  linux("takes its locks again, so that the next process to close does not delete the log", async () => {
    const { filename, client, stored, beside, peek } = await start();
    for (const dropLocks of [peek, () => ["", "-shm"].map((end) => readFileSync(filename + end))]) {
      const endOther = await beside("await client.jobs.count()", "await client.close()");
      dropLocks();
      await client.enqueue(note, 1);
      await endOther();
      expect(existsSync(`${filename}-wal`)).toBe(true);
    }
    expect(stored()).toBe(2);
  });

  test("refuses to write while another copy has the file open, and goes on once it has closed", async () => {
    const { filename, client, stored } = await start();
    const other = openOther(filename);
    other.exec("begin immediate; create table credits (id int)");
    await until(() => expect(client.jobs.count()).rejects.toThrow("another copy of SQLite"));
    await expect(client.enqueue(note, 1)).rejects.toMatchObject({ name: "UnavailableError" });
    await expect(clientOn(adapterOn(filename)).enqueue(note, 1)).rejects.toThrow("another copy of SQLite");
    other.exec("commit");
    other.close();
    await client.enqueue(note, 2);
    expect(stored()).toBe(1);
  });

  test("refuses every enqueue while the application's connection is on the deleted log", async () => {
    const { filename, db, client, stored, peek } = await start(true);
    db.exec("create table credits (id int)");
    const producer = clientOn(sqlite({ database: db }));
    peek();
    db.exec("begin");
    for (const one of [client, producer]) expect(() => one.enqueueSync(note, 1, { tx: db })).toThrow("lost the -wal");
    db.exec("rollback");
    expect(() => client.enqueueSync(note, 1, { tx: db })).toThrow("lost the -wal");
    await expect(client.enqueue(note, 2)).rejects.toThrow("Close every connection");
    db.close();
    const again = openSame(filename);
    again.exec("begin");
    producer.enqueueSync(note, 3, { tx: again });
    again.exec("commit");
    await client.enqueue(note, 4);
    expect(stored()).toBe(2);
  });

  test("a client that only ever joins transactions notices too", async () => {
    const { filename, client, peek } = await start();
    await client.close();
    const db = openSame(filename);
    db.exec("create table credits (id int)");
    peek();
    db.exec("begin");
    expect(() => clientOn(adapterOn(filename)).enqueueSync(note, 1, { tx: db })).toThrow("lost the -wal");
  });

  test("a log that is deleted by hand loses nothing, and deleted leases are made anew", async () => {
    const { filename, client, stored } = await start();
    await client.enqueue(note, 1);
    await client.workers.list();
    for (const end of ["-wal", "-shm", "-leases", "-leases-wal", "-leases-shm"]) rmSync(filename + end);
    await client.enqueue(note, 2);
    await client.workers.list();
    expect([stored(), existsSync(`${filename}-leases`)]).toEqual([2, true]);
  });

  test.for(["deleted", "replaced"])("a file that is %s takes no more writes", async (how) => {
    const { filename, client } = await start();
    const spare = await start();
    await spare.client.close();
    copyFileSync(spare.filename, `${filename}.new`);
    // Until the folder has been still for a moment, the adapter looks at each file in it.
    await sleep(100);
    await client.enqueue(note, 0);
    if (how === "deleted") rmSync(filename);
    else renameSync(`${filename}.new`, filename);
    for (const n of [1, 2]) await expect(client.enqueue(note, n)).rejects.toThrow("was deleted or replaced");
    expect(existsSync(filename)).toBe(how === "replaced");
  });
}
