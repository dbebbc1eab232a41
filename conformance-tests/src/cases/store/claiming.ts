import assert from "node:assert/strict";
import { compareIds, errorsOf } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import { payloadsOf } from "../../trial.js";
import {
  add,
  assertBetween,
  assertFields,
  claimOne,
  failure,
  fill,
  hour,
  idsOf,
  job,
  minute,
  newJob,
  range,
  stored,
} from "../tools.js";

const request = { queues: ["default"], names: ["job"] };

export const claimingCases: Case[] = [
  {
    promise: "claims",
    name: "a claim marks the job as running, and gives all that a worker needs",
    async run(t) {
      const id = await add(t, { maxAttempts: 4 }, { n: 1 });
      const before = await t.backend.now();
      const claim = await claimOne(t);
      assertFields(claim, { id, name: "job", queue: "default", payload: '{"n":1}', settings: { maxAttempts: 4 } });
      assertFields(claim, { attempts: 0, crashes: 0, careful: false, pipelineId: null, pipelineStep: null });
      assert.equal(typeof claim.token, "string");
      const row = await stored(t, id);
      assertFields(row, { stage: "running", owner: "owner", token: claim.token, wakeAt: null });
      assertBetween(before, row.startedAt, await t.backend.now(), "startedAt");
      assert.deepEqual(await t.claim({ owner: "other" }), []);
    },
  },
  {
    promise: "claims",
    name: "claim order is priority, then runAt, then id, across queues and names",
    async run(t) {
      const now = await t.backend.now();
      const priorities = [2 ** 31 - 1, 0, -(2 ** 31), 10, 9, -1];
      const jobs = range(72).map((i) =>
        newJob({
          payload: String(i),
          priority: priorities[i % 6],
          runAt: now - 1000 - ((i * 7) % 5),
          queue: `q${(i % 7) % 2}`,
          name: `n${(i % 11) % 2}`,
        }),
      );
      await t.backend.create(jobs);
      const claimed: unknown[] = [];
      for (const limit of [1, 1, 1, 9, 25, 100]) {
        claimed.push(...payloadsOf(await t.claim({ queues: ["q1", "q0"], names: ["n0", "n1"], limit })));
      }
      assert.deepEqual(
        claimed,
        payloadsOf(jobs.toSorted((a, b) => a.priority - b.priority || Number(a.runAt) - Number(b.runAt))),
      );
    },
  },
  {
    promise: "claims",
    name: "a job that arrives or comes back ahead of those already claimed is not passed over",
    async run(t) {
      await fill(t, 30);
      const early = await t.claim({ limit: 10 });
      await t.backend.unlock(early.slice(0, 1));
      const urgent = await add(t, { priority: -1 });
      assert.deepEqual(idsOf(await t.claim({ limit: 2 })), [urgent, early[0]?.id]);
    },
  },
  {
    promise: "claims",
    name: "a claim never overruns its limit",
    async run(t) {
      await add(t);
      await t.complete([await claimOne(t)]);
      await fill(t, 500);
      await fill(t, 20, { queue: "other", priority: -1 });
      let total = 0;
      for (const limit of [1, 2, 7, 100]) {
        assert.equal((await t.claim({ limit, queues: ["default", "other"] })).length, limit);
        total += limit;
        assert.equal(await t.client.jobs.count({ state: "running" }), total);
      }
    },
  },
  {
    promise: "claims",
    name: "a claim takes only the queues and names that it asks for, and a route stands in for the name",
    async run(t) {
      const jobs = [{ queue: "other" }, { name: "other" }, { route: "other" }, { name: "step", route: "job" }, {}];
      const ids = idsOf(await t.backend.create(jobs.map(newJob)));
      assert.deepEqual(idsOf(await t.claim({ limit: 2 })), ids.slice(3));
      assert.deepEqual(await t.claim(), []);
      assert.deepEqual(idsOf(await t.claim({ names: ["other"] })), ids.slice(1, 3));
      assert.deepEqual(idsOf(await t.claim({ queues: ["none", "other"] })), ids.slice(0, 1));
    },
  },
  {
    promise: "claims",
    name: "minPriority and maxPriority are inclusive, and 0 is a bound",
    async run(t) {
      for (const priority of [-2, -1, 0, 1, 2, 3]) await add(t, { priority }, priority);
      assert.deepEqual(payloadsOf(await t.claim({ minPriority: 1, maxPriority: 2 })), [1, 2]);
      assert.deepEqual(payloadsOf(await t.claim({ minPriority: 0, limit: 1 })), [0]);
      assert.deepEqual(payloadsOf(await t.claim({ maxPriority: 0 })), [-2, -1]);
    },
  },
  {
    promise: "claims",
    name: "forcedLatency passes over jobs that became due recently",
    async run(t) {
      const fresh = await add(t, { priority: -1 });
      const old = await add(t, { runAt: new Date((await t.backend.now()) - hour) });
      assert.deepEqual(idsOf(await t.claim({ forcedLatency: 30 * minute })), [old]);
      assert.deepEqual(idsOf(await t.claim()), [fresh]);
    },
  },
  {
    promise: "claims",
    name: "a claim takes nothing from a paused queue",
    async run(t) {
      const paused = await add(t, { priority: -1 });
      const free = await add(t, { queue: "other" });
      await t.connect().queues.pause("default");
      assert.deepEqual(idsOf(await t.claim({ queues: ["default", "other"] })), [free]);
      await t.connect().queues.resume("default");
      assert.deepEqual(idsOf(await t.claim()), [paused]);
    },
  },
  {
    promise: "claims",
    name: "a claim takes no expired job, even before admission has failed it",
    async run(t) {
      const id = await add(t, { expiresAt: new Date((await t.backend.now()) - 1) });
      assert.deepEqual(await t.backend.getAndLockNextAvailable({ ...request, owner: "owner", limit: 1 }), []);
      await t.admit();
      const row = await stored(t, id);
      assert.deepEqual([row.stage, errorsOf(row).map((error) => error.name)], ["failed", ["ExpiredError"]]);
    },
  },
  {
    promise: "claims",
    name: "a claim of one finds the free job behind scheduled, held, failed and completed ones",
    async run(t) {
      await fill(t, 100, { priority: -1 });
      await t.settle(
        (await t.claim()).map(({ id, token }, i) =>
          i % 2 ? { id, token, kind: "fail", error: failure } : { id, token, kind: "complete", keep: true },
        ),
      );
      await t.client.jobs.hold({ ids: await fill(t, 100, { priority: -1 }) });
      await fill(t, 300, { priority: -1, delay: hour });
      const free = await add(t);
      assert.equal((await claimOne(t)).id, free);
      assert.deepEqual(await t.claim(), []);
    },
  },
  {
    promise: "claims",
    name: "competing claimers on separate connections never get the same job",
    tags: ["driver"],
    async run(t) {
      const ids = await fill(t, 400);
      const claimers = range(6).map(() => t.connect().backend);
      await Promise.all(claimers.map((backend) => backend.now()));
      const claimed: string[] = [];
      await Promise.all(
        claimers.map(async (backend, i) => {
          while (claimed.length <= ids.length) {
            const claims = await backend.getAndLockNextAvailable({ ...request, owner: `owner ${i}`, limit: 1 + 2 * i });
            if (!claims.length) break;
            claimed.push(...idsOf(claims));
          }
        }),
      );
      claimed.push(...idsOf(await t.claim({ limit: 400 })));
      assert.equal(new Set(claimed).size, claimed.length, "A job was claimed twice");
      assert.deepEqual(claimed.sort(compareIds), ids);
    },
  },
  {
    promise: "lost",
    name: "eight producers and eight claimers on a nearly empty store see no deadlock",
    tags: ["driver"],
    async run(t) {
      const clients = range(8).map(() => t.connect());
      const completed: string[] = [];
      const producers = clients.map(async (client) => {
        for (const i of range(12)) await client.enqueue(job, i);
      });
      const claimers = clients.map(({ backend }, i) =>
        t.until("every job is completed", async () => {
          const claims = await backend.getAndLockNextAvailable({ ...request, owner: `owner ${i}`, limit: 2 });
          if (claims.length) {
            const { accepted } = await backend.settle(claims.map(({ id, token }) => ({ id, token, kind: "complete" })));
            assert.ok(accepted.every(Boolean), "A completion was refused");
            completed.push(...idsOf(claims));
          }
          return completed.length >= 96;
        }),
      );
      await Promise.all([...producers, ...claimers]);
      assert.equal(new Set(completed).size, 96);
      assert.equal(await t.client.jobs.count(), 0);
    },
  },
  {
    promise: "same",
    name: "a prefetched job, and any careful one, is running only after transferLock",
    async run(t) {
      await add(t, { maxCrashes: 1 });
      await add(t);
      const claims = [await claimOne(t), await claimOne(t, { prefetch: true })];
      assert.deepEqual(
        claims.map((claim) => claim.careful),
        [true, false],
      );
      assert.equal(await t.backend.countJobs({ stages: ["prefetched"] }), 2);
      assert.deepEqual(
        await t.backend.transferLock(claims, "owner"),
        claims.map((claim) => claim.token),
      );
      assert.equal(await t.backend.countJobs({ stages: ["running"] }), 2);
    },
  },
  {
    promise: "same",
    name: "transferLock refuses a careful job that was cancelled after its claim",
    async run(t) {
      const id = await add(t, { maxCrashes: 1 });
      const claim = await claimOne(t);
      await t.client.jobs.cancel({ ids: [id] });
      assert.deepEqual(await t.backend.claimsOf("owner"), [{ id, token: claim.token, cancelling: true }]);
      assert.deepEqual(await t.backend.transferLock([claim], "owner"), [null]);
      assertFields(await stored(t, id), { stage: "cancelled", owner: null, token: null });
    },
  },
];
