import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertBetween, claimOne, failure, fill, hour, minute, workerDetails } from "../tools.js";

const runnable = async (t: Trial, max?: number) =>
  Object.fromEntries((await t.client.queues.stats({ max })).map((queue) => [queue.name, queue.runnable]));

/** It must say the same before admission has run as after. */
async function assertRunnable(t: Trial, expected: Record<string, number>) {
  assert.deepEqual(await runnable(t), expected, "With no worker");
  await t.admit();
  assert.deepEqual(await runnable(t), expected, "After admission");
}

export const runnableCases: Case[] = [
  {
    promise: "same",
    name: "oldestWait is the wait of the oldest job that needs only a worker, at whatever gate it is",
    needs: ["advance"],
    async run(t) {
      await fill(t, 100, { queue: "many fair", fairness: { key: "many" } });
      await add(t, { queue: "one fair", fairness: { key: "one" } });
      await add(t, { queue: "late fair", fairness: { key: "late" }, delay: hour });
      await fill(t, 2, { queue: "strand", strand: "a" });
      await add(t, { queue: "singleton", singleton: "a" });
      await add(t, { queue: "delayed", delay: hour });
      await fill(t, 2, { queue: "limited", concurrency: { key: "one", performLimit: 1 } });
      await add(t, { queue: "stopped", concurrency: { key: "stopped" } });
      await add(t, { queue: "paused" });
      await t.backend.setLimit("stopped", 0);
      await t.client.queues.pause("paused");
      await t.advance(3 * hour);
      const hours = { "many fair": 3, "one fair": 3, "late fair": 2, strand: 3, singleton: 3, delayed: 2, limited: 3 };
      for (const admitted of [false, true]) {
        if (admitted) await t.admit();
        for (const max of [undefined, 1000]) {
          const stats = await t.client.queues.stats({ max });
          const waits = stats.map(({ name, oldestWait }) => [name, Math.round(oldestWait / hour)]);
          assert.deepEqual(Object.fromEntries(waits), { ...hours, stopped: 0, paused: 0 });
          assert.ok(!stats.some(({ capped }) => capped));
        }
        const tenants = (await t.client.tenants.list()).map(({ key, oldestWait }) => [
          key,
          Math.round(oldestWait / hour),
        ]);
        assert.deepEqual(Object.fromEntries(tenants), { many: 3, one: 3, late: 2 });
      }
      const capped = (await t.client.queues.stats({ max: 50 })).filter((queue) => queue.capped);
      assert.deepEqual(
        capped.map(({ name }) => name),
        ["many fair"],
      );
      assertBetween(3 * hour, capped[0]?.oldestWait, 4 * hour, "The capped wait");
    },
  },
  {
    promise: "same",
    name: "runnable counts the jobs that need only a worker, at whatever gate they are",
    needs: ["advance"],
    async run(t) {
      await fill(t, 3, { queue: "plain" });
      await fill(t, 2, { queue: "due", delay: "1m" });
      await add(t, { queue: "due", delay: "2h" });
      for (const strand of ["a", "b"]) await fill(t, 3, { queue: "strands", strand });
      await add(t, { queue: "strands", strand: "c", delay: "2h" });
      await add(t, { queue: "strands", strand: "c" });
      await add(t, { queue: "singletons", singleton: "one" });
      await fill(t, 5, { queue: "limits", concurrency: { key: "two", performLimit: 2 } });
      await fill(t, 5, { queue: "limits", concurrency: { key: "rate", performThrottle: { limit: 1, per: "1d" } } });
      await fill(t, 2, { queue: "stopped", concurrency: { key: "stopped" } });
      await fill(t, 2, { queue: "paused" });
      await t.client.jobs.hold({ ids: [await add(t, { queue: "held" })] });
      await t.client.limits.set("stopped", 0);
      await t.client.queues.pause("paused");
      await t.advance(hour);
      const expected = { plain: 3, due: 2, strands: 2, singletons: 1, limits: 3, stopped: 0, paused: 0, held: 0 };
      assert.equal((await runnable(t, 2)).plain, 2);
      await assertRunnable(t, expected);

      await t.claim({ queues: ["strands", "singletons", "limits"] });
      await add(t, { queue: "singletons", singleton: "one" });
      await assertRunnable(t, { ...expected, strands: 0, singletons: 0, limits: 0 });
    },
  },
  {
    promise: "same",
    name: "runnable counts all of a tenant's backlog, and a job with several keys only if each has room",
    async run(t) {
      await fill(t, 50, { queue: "fair", fairness: { key: "tenant" } });
      const shared = { key: "shared", performLimit: 3 };
      for (const key of ["a", "b"])
        await fill(t, 4, { queue: "keys", concurrency: [{ key, performLimit: 2 }, shared] });
      await fill(t, 2, { queue: "paused", concurrency: [{ key: "free" }, { key: "paused" }] });
      await t.client.limits.pause("paused", "1h");
      await assertRunnable(t, { fair: 50, keys: 3, paused: 0 });
    },
  },
  {
    promise: "lost",
    name: "runnable is not 0 for a slot that a paused queue must give back, or a singleton's retry beside a delayed twin",
    needs: ["advance"],
    async run(t) {
      for (const queue of ["paused", "active"]) await add(t, { queue, concurrency: { key: "one", performLimit: 1 } });
      await add(t, { singleton: "one" });
      const { id, token } = await claimOne(t);
      await t.settle([{ id, token, kind: "retry", error: failure, delay: minute }]);
      await t.advance(hour);
      await add(t, { singleton: "one", delay: "1d" });
      await t.client.queues.pause("paused");
      await assertRunnable(t, { paused: 0, active: 1, default: 1 });
    },
  },
  {
    promise: "lost",
    name: "runnable counts the jobs of a lost worker, which only another worker can free",
    async run(t) {
      await add(t);
      await claimOne(t, { owner: "worker" });
      await t.backend.heartbeat("worker", hour, workerDetails);
      assert.deepEqual(await runnable(t), { default: 0 });
      await t.backend.heartbeat("worker", 1, workerDetails);
      await t.until("its job is runnable", async () => (await runnable(t)).default === 1);
    },
  },
];
