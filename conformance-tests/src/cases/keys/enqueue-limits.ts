import assert from "node:assert/strict";
import type { ConcurrencyOptions } from "@strandwork/core";
import { tagged } from "../../case.js";
import { casesOf, hour, job, labels, other } from "./rig.js";

const rule = casesOf("keys");
const under = (limits: ConcurrencyOptions) => ({ concurrency: { key: "c", ...limits } });

export const enqueueLimitsOf = (n: number) => ({
  enqueueLimit: { enqueueLimit: n },
  totalLimit: { totalLimit: n },
  enqueueThrottle: { enqueueThrottle: { limit: n, per: hour } },
});

export const enqueueLimitCases = [
  rule("enqueueLimit counts the key's jobs that are not running, of any name and state", async (rig) => {
    const options = under({ enqueueLimit: 3 });
    await rig.put("scheduled", { ...under({}), delay: hour }, other);
    await rig.putAll(["held", "A"], options);
    await rig.client.jobs.hold(rig.only("held"));
    assert.deepEqual(await rig.client.enqueue(job, "B", options), {
      id: null,
      outcome: "rejected",
      limit: "enqueueLimit",
    });
    await rig.runs("A");
    assert.equal(await rig.put("B", options), "inserted");
    assert.equal(await rig.put("C", options), "enqueueLimit");
    assert.equal(await rig.put("C", under({ enqueueLimit: 4 })), "inserted");
  }),

  rule("totalLimit counts running jobs too, and finished ones no longer", async (rig) => {
    const options = under({ totalLimit: 2 });
    await rig.putAll(["A", "B"], options);
    await rig.runs("A", "B");
    assert.equal(await rig.put("C", options), "totalLimit");
    await rig.complete("A");
    await rig.end("B", "fail");
    assert.deepEqual(await rig.putAll(["C", "D", "E"], options), ["inserted", "inserted", "totalLimit"]);
  }),

  rule(
    "enqueueThrottle counts the accepted enqueues of a sliding window, even once their jobs are gone",
    async (rig, trial) => {
      const options = under({ enqueueThrottle: { limit: 2, per: 2 * hour } });
      await rig.put("A", options);
      await rig.runsInTurn("A");
      await trial.advance(hour);
      assert.deepEqual(await rig.putAll(["B", "C"], options), ["inserted", "enqueueThrottle"]);
      await trial.advance(hour);
      assert.deepEqual(await rig.putAll(["C", "D"], options), ["inserted", "enqueueThrottle"]);
    },
    "advance",
  ),

  rule("a rejected job leaves the rest of its bulk call to go in", async (rig) => {
    const outcomes = await rig.putAll(labels("j", 4), (i) => (i < 3 ? under({ totalLimit: 1 }) : {}));
    assert.deepEqual(outcomes, ["inserted", "totalLimit", "totalLimit", "inserted"]);
    await rig.runs("j0", "j3");
  }),

  rule("an automatic retry bypasses the enqueue limits, and a retry by hand does not", async (rig) => {
    const options = under({ enqueueLimit: 1, enqueueThrottle: { limit: 3, per: hour } });
    await rig.put("A", options);
    await rig.runs("A");
    await rig.put("B", { ...options, delay: hour });
    await rig.end("A", "retry");
    await rig.runs("A");
    await rig.end("A", "fail");
    assert.equal(await rig.client.jobs.retry(rig.only("A")), 0);
    await rig.shows("A", { state: "failed" });
    await rig.client.jobs.destroy(rig.only("B"));
    assert.equal(await rig.client.jobs.retry(rig.only("A")), 1);
    await rig.runsInTurn("A");
    assert.equal(await rig.put("C", options), "enqueueThrottle");
  }),

  rule(
    "an enqueue that its twin absorbs is not limited, and one that is rejected takes no queued place",
    async (rig) => {
      const options = { ...under({ totalLimit: 1 }), onConflict: "overwrite" as const };
      await rig.put("A", { ...options, singleton: "a" });
      assert.equal(await rig.put("B", { ...options, singleton: "a" }), "updated");
      assert.equal(await rig.put("C", { ...options, singleton: "b" }), "totalLimit");
      await rig.runsInTurn("B");
      assert.equal(await rig.put("C", { ...options, singleton: "b" }), "inserted");
    },
  ),

  rule("the enqueue limits are exact under concurrent producers", async (rig, trial) => {
    const producers = Array.from({ length: 4 }, () => trial.connect());
    for (const [key, limits] of Object.entries(enqueueLimitsOf(7))) {
      let inserted = 0;
      await Promise.all(
        producers.map(async (client) => {
          for (let i = 0; i < 4; i++) {
            const { limit } = await client.enqueue(job, "x", { concurrency: { key, ...limits } });
            if (limit) assert.equal(limit, key);
            else inserted++;
          }
        }),
      );
      assert.deepEqual([inserted, await rig.client.jobs.count({ key })], [7, 7]);
    }
  }),

  tagged(
    "driver",
    rule("bulk calls that name the same keys in opposite orders do not deadlock", async (rig, trial) => {
      const items = labels("k", 8).map((key) => ({
        job,
        payload: key,
        options: { singleton: key, onConflict: "overwrite" as const, concurrency: { key, totalLimit: 5 } },
      }));
      await Promise.all(
        [items, items.toReversed(), items, items.toReversed()].map(async (list) => {
          const client = trial.connect();
          for (let i = 0; i < 4; i++) await client.enqueueMany(list);
        }),
      );
      assert.equal(await rig.client.jobs.count(), 8);
    }),
  ),
];
