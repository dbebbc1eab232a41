import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { Case } from "../../case.js";
import { payloadsOf, type Trial } from "../../trial.js";
import { add, claimOne, fill, hour, idsOf, job, range, untilEmpty, workerDetails } from "../tools.js";

const levelsOf = (t: Trial) => [undefined, ...(t.subject.isolationLevels ?? [])];

export const transactionCases: Case[] = [
  {
    promise: "lost",
    name: "jobs enqueued in a transaction appear when it commits, and not before, at every isolation level",
    tags: ["driver"],
    needs: ["begin", "transact"],
    async run(t) {
      for (const level of levelsOf(t)) {
        const { tx, commit } = await t.begin(level);
        const one = await t.client.enqueue(job, 0, { tx });
        const many = await t.client.enqueueMany(
          [1, 2].map((payload) => ({ job, payload })),
          { tx },
        );
        assert.equal(await t.client.jobs.count(), 0, `Seen before the commit, at ${level}`);
        await commit();
        const claims = await t.claim();
        assert.deepEqual([idsOf(claims), payloadsOf(claims)], [idsOf([one, ...many]), [0, 1, 2]]);
        await t.complete(claims);
      }
    },
  },
  {
    promise: "lost",
    name: "a rollback takes its jobs with it, at every isolation level",
    tags: ["driver"],
    needs: ["begin", "transact"],
    async run(t) {
      for (const level of levelsOf(t)) {
        const { tx, rollback } = await t.begin(level);
        await t.client.enqueue(job, 0, { tx });
        await t.client.enqueueMany(
          [
            { job, options: { strand: "strand" } },
            { job, options: { delay: hour } },
          ],
          { tx },
        );
        await rollback();
        assert.equal(await t.client.jobs.count(), 0, `Left after the rollback, at ${level}`);
      }
    },
  },
  {
    promise: "lost",
    name: "an invalid enqueue leaves the caller's transaction usable",
    tags: ["driver"],
    needs: ["begin", "transact"],
    async run(t) {
      const { tx, commit } = await t.begin();
      await t.client.enqueue(job, 1, { tx });
      await assert.rejects(t.client.enqueue(job, 2, { tx, queue: "x".repeat(256) }), { field: "queue" });
      await t.client.enqueue(job, 3, { tx });
      await commit();
      assert.deepEqual(payloadsOf(await t.claim()), [1, 3]);
    },
  },
  {
    promise: "lost",
    name: "a tx that the backend does not recognise is refused, and the job does not escape it",
    tags: ["driver"],
    needs: ["begin", "transact"],
    async run(t) {
      await assert.rejects(t.client.enqueue(job, 0, { tx: { not: "a transaction" } }), {
        code: "invalid",
        field: "tx",
      });
      assert.equal(await t.client.jobs.count(), 0);
    },
  },
  {
    promise: "lost",
    name: "an enqueue without tx is not rolled back with a transaction that is open at the time",
    tags: ["driver"],
    needs: ["begin", "transact"],
    async run(t) {
      const { tx, rollback } = await t.begin();
      const [inside, outside] = [t.client.enqueue(job, "inside", { tx }), t.client.enqueue(job, "outside")];
      // Behind a single writer, the second waits for the rollback, and nothing shows that it has begun to.
      await Promise.all([
        inside.then<unknown>(() => (t.subject.singleWriter ? sleep(20) : outside)).then(rollback),
        outside,
      ]);
      assert.deepEqual(payloadsOf(await t.claim()), ["outside"]);
    },
  },
  {
    promise: "transactions",
    name: "workers drain the queue while a transaction that has enqueued stays open, at every isolation level",
    needs: ["begin", "transact", "manyWriters"],
    async run(t) {
      await t.worker({ jobs: [job.withHandler(() => {})] });
      for (const level of levelsOf(t)) {
        const { tx, commit } = await t.begin(level);
        const kinds = [{}, { priority: -1 }, { delay: 1 }, { strand: "strand" }];
        await t.client.enqueueMany(
          kinds.map((options) => ({ job, options })),
          { tx },
        );
        for (const options of kinds) await fill(t, 3, options);
        await untilEmpty(t);
        await commit();
        await untilEmpty(t);
      }
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "transactions",
    name: "recovery, pruning and operators' actions do not wait for an open transaction",
    needs: ["begin", "transact", "manyWriters"],
    async run(t) {
      for (const level of levelsOf(t)) {
        await fill(t, 2, { keepFailed: 0 });
        const { tx, rollback } = await t.begin(level);
        await t.client.enqueueMany(
          range(3).map(() => ({ job })),
          { tx },
        );
        await t.claim();
        assert.equal(await t.recover(), 2);
        await t.claim();
        assert.equal(await t.unlockAll("owner"), 2);
        assert.equal(await t.client.jobs.cancel({ all: true }), 2);
        await t.until(
          "the cancelled jobs are pruned",
          async () => !(await t.backend.prune()) && !(await t.client.jobs.count()),
        );
        await rollback();
      }
    },
  },
  {
    promise: "transactions",
    name: "an open transaction delays no heartbeat, and fails no write",
    needs: ["begin", "transact"],
    async run(t) {
      await add(t);
      const claim = await claimOne(t);
      const { tx, commit } = await t.begin();
      await t.client.enqueue(job, 1, { tx });
      const heartbeatThenCommit = async () => {
        await t.backend.heartbeat("owner", hour, workerDetails);
        await sleep(100);
        await commit();
      };
      const [accepted] = await Promise.all([t.complete([claim]), add(t), heartbeatThenCommit()]);
      assert.deepEqual(accepted, [true]);
      assert.equal((await t.claim()).length, 2);
    },
  },
  {
    promise: "lost",
    name: "a job that commits late runs, though jobs with higher ids have come and gone",
    needs: ["begin", "transact", "manyWriters"],
    async run(t) {
      const { tx, commit } = await t.begin();
      const { id } = await t.client.enqueue(job, 0, { tx });
      await fill(t, 20);
      await t.complete(await t.claim({ limit: 20 }));
      await commit();
      assert.equal((await t.until("the job is claimed", async () => (await t.claim())[0])).id, id);
    },
  },
];
