import assert from "node:assert/strict";
import { errorsOf } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { add, assertBetween, assertFields, claimOne, fill, hour, range, stored, workerDetails } from "../tools.js";

export const leasingCases: Case[] = [
  {
    promise: "same",
    name: "a heartbeat registers a worker, the next renews it, and removeWorker ends it",
    tags: ["driver"],
    async run(t) {
      const before = await t.backend.now();
      await t.backend.heartbeat("worker", hour, workerDetails);
      const [first] = await t.backend.listWorkers();
      assertFields(first, { id: "worker", details: workerDetails });
      await t.backend.heartbeat("worker", 2 * hour, { ...workerDetails, running: 1 });
      const [second, ...others] = await t.connect().backend.listWorkers();
      const after = await t.backend.now();
      assert.deepEqual(others, []);
      assertFields(second, { startedAt: first?.startedAt, details: { ...workerDetails, running: 1 } });
      assertBetween(before, second?.seenAt, after, "seenAt");
      assertBetween(before - 1000, Number(second?.expiresAt) - 2 * hour, after + 1000, "expiresAt less the lease");
      await t.backend.removeWorker("worker");
      assert.deepEqual(await t.backend.listWorkers(), []);
    },
  },
  {
    promise: "stale",
    name: "recovery leaves the jobs of a live worker alone",
    async run(t) {
      await fill(t, 2);
      await t.backend.heartbeat("owner", 1, workerDetails);
      await t.backend.heartbeat("owner", hour, workerDetails);
      const claims = [await claimOne(t), await claimOne(t, { prefetch: true })];
      assert.equal(await t.recover(), 0);
      assert.equal(await t.recover("owner"), 0);
      assert.deepEqual(await t.complete(claims), [true, true]);
    },
  },
  {
    promise: "stale",
    name: "a heartbeat makes void what was said of the one before it",
    async run(t) {
      await add(t);
      await t.backend.heartbeat("owner", hour, workerDetails);
      await claimOne(t);
      const earlier = await t.backend.listWorkers();
      const silence = async () => (await t.backend.listWorkers())[0]?.silentSince;
      await t.backend.noteSilence(earlier);
      const noted = await silence();
      assertBetween(Number(earlier[0]?.seenAt), noted, await t.backend.now(), "silentSince");
      await t.until("the clock has moved on", async () => (await t.backend.now()) > Number(noted));
      await t.backend.noteSilence(earlier);
      assert.equal(await silence(), noted);

      await t.backend.heartbeat("owner", hour, workerDetails);
      await t.backend.noteSilence(earlier);
      assert.deepEqual([await silence(), await t.backend.recover(earlier)], [null, 0]);
      assert.equal((await t.backend.claimsOf("owner")).length, 1);
    },
  },
  {
    promise: "lost",
    name: "recovery frees a job whose worker's lease ran out, counting a crash and no attempt",
    async run(t) {
      const id = await add(t);
      await t.backend.heartbeat("owner", 20, workerDetails);
      const lost = await claimOne(t);
      assert.equal(await t.until("the job is recovered", () => t.recover()), 1);
      assertFields(await stored(t, id), { stage: "ready", attempts: 0, crashes: 1, owner: null, careful: true });
      assert.deepEqual(await t.complete([lost]), [false]);
      assertFields(await claimOne(t), { id, crashes: 1, careful: true });
    },
  },
  {
    promise: "lost",
    name: "recovery frees an orphaned prefetch without blaming it",
    async run(t) {
      const id = await add(t);
      await claimOne(t, { prefetch: true });
      assert.equal(await t.recover(), 1);
      assertFields(await stored(t, id), { stage: "ready", attempts: 0, crashes: 0, careful: true });
    },
  },
  {
    promise: "lost",
    name: "a job that uses up maxCrashes fails, and says why",
    async run(t) {
      const id = await add(t, { maxCrashes: 2 });
      for (const _ of range(2)) {
        await t.backend.transferLock([await claimOne(t)], "owner");
        assert.equal(await t.recover(), 1);
      }
      const row = await stored(t, id);
      assertFields(row, { stage: "failed", attempts: 0, crashes: 2 });
      assert.deepEqual(
        errorsOf(row).map((error) => error.name),
        ["CrashedError"],
      );
    },
  },
  {
    promise: "lost",
    name: "recovery of one owner touches no other",
    async run(t) {
      await fill(t, 2);
      await t.backend.heartbeat("owner", hour, workerDetails);
      await claimOne(t);
      const other = await claimOne(t, { owner: "also dead" });
      assert.equal(await t.client.workers.declareDead("owner"), 1);
      assert.deepEqual(await t.complete([other]), [true]);
    },
  },
  {
    promise: "stale",
    name: "workers that recover at once count each crash once",
    async run(t) {
      await fill(t, 40);
      await t.claim();
      const rivals = range(3).map(() => t.connect().backend);
      await Promise.all(rivals.map((backend) => backend.now()));
      const counts = await Promise.all(rivals.map((backend) => backend.recover([])));
      assert.equal(
        counts.reduce((sum, count) => sum + count, await t.recover()),
        40,
      );
      assert.deepEqual(
        (await t.client.jobs.list()).map((job) => job.crashes),
        Array(40).fill(1),
      );
    },
  },
];
