import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@strandwork/core";
import { describe, test } from "vitest";
import { freshStore, onePerAdapter } from "../support/databases.js";
import { check } from "./checker.js";
import { createEffects } from "./effects.js";
import { readHistory } from "./history.js";
import { defineJobs } from "./jobs.js";
import { until } from "./time.js";
import { WorkerProcess } from "./worker-process.js";

const { jobs } = defineJobs();
const patience = 300_000;

async function setUp(database, onTestFinished) {
  const store = await freshStore(database);
  const folder = await mkdtemp(join(tmpdir(), "strandwork-faults-"));
  const client = createClient({ backend: store.backend() });
  const workers = [];
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.kill()));
    await client.close();
    await store.destroy();
    await rm(folder, { recursive: true });
  });
  await client.migrate();
  await createEffects(store.url);
  return {
    client,
    startWorker() {
      workers.push(new WorkerProcess(store.url, folder, { lease: 600, pollInterval: 50 }));
      return workers.at(-1);
    },
    history: () => readHistory(client, store.url, folder),
    drained: async () => !(await client.jobs.count({ state: ["scheduled", "blocked", "ready", "running"] })),
  };
}

describe.concurrent.each(onePerAdapter)("on $name", { timeout: 2 * patience }, (database) => {
  test("a job that kills its process ends failed, and its neighbours complete", async ({ expect, onTestFinished }) => {
    const { client, startWorker, drained } = await setUp(database, onTestFinished);
    const options = { keepCompleted: true };
    const neighbours = [1, 2, 3].map((n) => ({ job: jobs.plain, payload: { n, ms: 300 }, options }));
    const ids = (await client.enqueueMany(neighbours)).map(({ id }) => id);
    const poison = await client.enqueue(jobs.poison, { n: 4 }, { strand: "s" });
    const follower = await client.enqueue(jobs.plain, { n: 5 }, { ...options, strand: "s" });
    await client.enqueue(jobs.plain, { n: 6 }, options);

    let worker = null;
    await until(() => {
      if (!worker) {
        worker = startWorker();
        void worker.exited.then(() => {
          worker = null;
        });
      }
      return drained();
    }, patience);

    const errors = [{ name: "CrashedError" }];
    expect(await client.jobs.get(poison.id)).toMatchObject({ state: "failed", crashes: 5, attempts: 0, errors });
    const others = await client.jobs.list({ ids: [...ids, follower.id] });
    expect(others).toMatchObject(Array(4).fill({ state: "completed", attempts: 1 }));
    expect(others.some((job) => job.crashes > 0)).toBe(true);
  });

  test("a limit of 1 holds when its holder is killed and two others start", async ({ expect, onTestFinished }) => {
    const { client, startWorker, history, drained } = await setUp(database, onTestFinished);
    const victim = startWorker();
    await victim.ready;
    const holding = victim.blockAt("handler");
    const options = { keepCompleted: true, concurrency: { key: "one", performLimit: 1 } };
    const items = [1, 2, 3].map((n) => ({ job: jobs.keyed, payload: { n, ms: 200 }, options }));
    await client.enqueueMany(items);
    await holding;
    await victim.kill();
    startWorker();
    startWorker();
    await until(drained, patience);

    const enqueues = items.map(({ payload }) => ({ n: payload.n, name: "keyed", limitKey: "one", limit: 1 }));
    const seen = { ...(await history()), enqueues };
    expect(seen.jobs.map((job) => job.state)).toEqual(["completed", "completed", "completed"]);
    expect(seen.starts.filter((start) => start.n === 1).length).toBeGreaterThan(1);
    expect(check(seen)).toEqual({});
  });

  test("ctx.completeIn takes effect once, wherever its worker is killed or frozen", async ({
    expect,
    onTestFinished,
  }) => {
    const { client, startWorker, history, drained } = await setUp(database, onTestFinished);
    const faults = ["before", "after"].flatMap((when) =>
      ["killed", "frozen"].map((fault) => [`${when} completeIn`, fault]),
    );
    const ids = [];
    let victim = startWorker();
    for (const [n, [point, fault]] of faults.entries()) {
      await victim.ready;
      const blocked = victim.blockAt(point);
      const { id } = await client.enqueue(jobs.transfer, { n }, { keepCompleted: true, backoff: 10 });
      ids.push(id);
      await blocked;
      const heir = startWorker();
      if (fault === "killed") await victim.kill();
      // SQLite's write lock, and on MySQL the job's row, stay with a frozen worker's transaction.
      const staysHeld = database.name === "sqlite" || (database.name !== "postgres" && point.startsWith("after"));
      const isOut = async () => !(await client.workers.list()).some((one) => one.id === victim.id && one.alive);
      await until(fault === "frozen" && staysHeld ? isOut : drained, patience);
      victim.unblock();
      await until(drained, patience);
      if (fault === "frozen") await victim.stop();
      victim = heir;
    }
    const done = await Promise.all(ids.map((id) => client.jobs.get(id)));
    const { effects } = await history();
    expect(effects.sort((a, b) => a.n - b.n)).toEqual(done.map((job, n) => ({ n, token: job.result })));
  });
});
