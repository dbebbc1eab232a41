import { rmSync, writeFileSync } from "node:fs";
import { defineJob } from "@strandwork/core";
import { drive } from "@strandwork/core/internal";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { mysqlSyntax } from "../../packages/adapter-mysql/dist/dialect/syntax.js";
import { watchWrites } from "../../packages/adapter-sqlite/dist/executor/watch-writes.js";
import { Lookout } from "../../packages/sql/dist/executor/lookout.js";
import { Session } from "../../packages/sql/dist/index.js";
import { migrated, on, run, startProgram, storeFor, until } from "./support.js";

describe.each(on("sqlite", "mysql", "mariadb"))("on $name", (database) => {
  test("a worker that has just had a job finds another process's work with no poll", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const producer = startProgram("producer", [store.url]);
    await until(() => expect(producer.reports).toEqual([0]));
    const send = (...args) => producer.child.stdin.write(`${JSON.stringify(args)}\n`);
    const ran: unknown[] = [];
    const job = defineJob({ name: "job", run: (payload) => void ran.push(payload) });
    const workers = [
      await client.startWorker({ jobs: [job], pollInterval: "1h" }),
      await client.startWorker({ jobs: [job], pollInterval: "1h", queues: ["a", "b", "c", "d", "e"] }),
    ];
    await client.enqueue(job, "first");
    const ways = {
      plain: () => send("plain"),
      strand: () => send("strand", { strand: "key" }),
      limit: () => send("limit", { concurrency: { key: "key", performLimit: 1 } }),
      delayed: () => send("delayed", { delay: 20 }),
      "many queues": () => send("many queues", { queue: "d" }),
      inbox: () => run(store.url, `insert into strandwork_inbox (name, payload) values ('job', '"inbox"')`),
    };
    for (const [name, enqueue] of Object.entries(ways)) {
      for (const worker of workers) await worker.idle();
      await enqueue();
      await until(() => expect(ran.at(-1)).toBe(name));
    }
  });
});

test.each(on("sqlite"))("a -wal file can be watched again once it has been removed and made anew", async (database) => {
  const { filename } = (await storeFor(database)).options;
  const noticed = (change) =>
    new Promise<void>((resolve) => {
      const end = watchWrites(filename, () => resolve(end()));
      change();
    });
  const write = () => writeFileSync(`${filename}-wal`, "frame");
  write();
  await noticed(() => rmSync(`${filename}-wal`));
  expect(watchWrites(filename, () => {})).toBeUndefined();
  write();
  await noticed(write);
});

describe("the lookout", () => {
  const request = { owner: "worker", queues: ["default"], names: ["job"], limit: 2 };
  const claims = (count) => Array(count).fill({ payload: "1" });

  /** On a clock of its own. `probesIn` counts the probes of a time in which `tick` is called every millisecond. */
  function setUp(watches: boolean) {
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "performance"] });
    let probes = 0;
    const file = { there: true, watcher: undefined, write: () => file.watcher?.() };
    const query = () => {
      probes++;
      return { rows: [{ ready: 0, nudge: "1", inbox: "1", wake_at: null }] };
    };
    const watch = (onWrite) => {
      if (!file.there) return undefined;
      file.watcher = onWrite;
      return () => (file.watcher = undefined);
    };
    const executor = {
      store: {},
      probeInterval: 10,
      run: async (_, script) => drive(script(new Session(mysqlSyntax(""), { query }))),
      watchWrites: watches ? watch : undefined,
    };
    const ends = [Lookout.keep(executor), Lookout.keep({ ...executor })];
    const leave = () => ends.map((end) => end());
    onTestFinished(() => {
      leave();
      vi.useRealTimers();
    });
    async function probesIn(ms, tick = () => {}) {
      const before = probes;
      for (let passed = 0; passed < ms; passed++) {
        if (passed % 500 === 499 && tick !== busy) claim(0);
        tick();
        await vi.advanceTimersByTimeAsync(1);
      }
      return probes - before;
    }
    const claim = (count) => Lookout.of(executor)?.onClaim(request, claims(count));
    const busy = () => {
      claim(2);
      file.write();
    };
    return { file, claim, busy, probesIn, leave };
  }

  test("probes once for a whole process, and only for a while after a job", async () => {
    const { claim, probesIn } = setUp(false);
    expect(await probesIn(1000)).toBe(0);
    claim(1);
    expect(await probesIn(5000)).toBe(500);
    expect(await probesIn(1000)).toBeLessThanOrEqual(1);
  });

  test.each([false, true])("makes no probe in a backlog (watching: %s)", async (watches) => {
    const { busy, probesIn } = setUp(watches);
    expect(await probesIn(1000, busy)).toBe(0);
  });

  test("rests between writes, and seldom looks up for an application that writes all the time", async () => {
    const { file, claim, probesIn } = setUp(true);
    claim(1);
    await probesIn(200);
    expect(await probesIn(200)).toBe(0);
    expect(await probesIn(100, file.write)).toBeGreaterThan(50);
    await probesIn(5000, file.write);
    const idle = await probesIn(4200, file.write);
    expect(idle).toBeGreaterThan(0);
    expect(idle).toBeLessThanOrEqual(15);
  });

  test("probes at intervals while there is no file to watch, and leaves nothing behind", async () => {
    const { file, claim, probesIn, leave } = setUp(true);
    file.there = false;
    claim(1);
    await probesIn(200);
    expect(await probesIn(200)).toBe(20);
    file.there = true;
    await probesIn(20);
    expect(file.watcher).toBeDefined();
    claim(1);
    leave();
    expect([file.watcher, vi.getTimerCount()]).toEqual([undefined, 0]);
  });
});
