import assert from "node:assert/strict";
import type { JobFilter } from "@strandwork/core";
import { casesOf, hour, labels } from "../keys/rig.js";
import { assertBetween, minute, workerDetails } from "../tools.js";
import { exclusive, fair } from "./support.js";

const rule = casesOf("same");

export const inspectingCases = [
  rule("waitingOn says which of its keys a job waits for, or that it waits for its turn", async (rig, trial) => {
    const performThrottle = { limit: 1, per: hour };
    await rig.put("holder", exclusive("y"));
    await rig.put("starter", { concurrency: { key: "z", performThrottle } });
    await rig.runs("holder", "starter");
    await rig.put("limited", exclusive("x", "y"));
    await rig.put("throttled", { concurrency: [{ key: "z", performThrottle }, { key: "x" }] });
    await rig.putAll(labels("a", 40), fair("a"));
    await rig.shows("limited", {
      state: "blocked",
      waitingOn: { reason: "performLimit", key: "y", limit: 1, jobId: rig.id("holder") },
    });
    await rig.shows("throttled", { waitingOn: { reason: "performThrottle", key: "z", ...performThrottle } });
    await rig.shows("a39", { waitingOn: { reason: "worker", workers: 0 } });
    await trial.backend.heartbeat("owner", hour, workerDetails);
    await rig.shows("a39", { state: "blocked", waitingOn: { reason: "fairness", key: "a" } });
    await rig.client.limits.set("x", 0);
    await rig.shows("limited", { waitingOn: { reason: "performLimit", key: "x", limit: 0, jobId: null } });
  }),

  rule("jobs are found and counted by any of their keys and by their fairness key, finished or not", async (rig) => {
    const { jobs } = rig.client;
    await rig.put("done", { ...exclusive("x", "y"), ...fair("a"), keepCompleted: true });
    await rig.runsInTurn("done");
    await rig.put("two", exclusive("y", "z"));
    await rig.put("one", exclusive("y"));
    await rig.put("fair", { ...fair("a"), ...exclusive("x") });
    await rig.put("other", fair("A"));
    const found = async (filter: JobFilter) => (await jobs.list(filter)).map(({ payload }) => payload).sort();
    assert.deepEqual(await found({ key: "y" }), ["done", "one", "two"]);
    assert.deepEqual(await found({ key: "x" }), ["done", "fair"]);
    assert.deepEqual(await found({ key: "a" }), []);
    assert.deepEqual(await found({ fairnessKey: "a" }), ["done", "fair"]);
    assert.deepEqual(await found({ fairnessKey: "a", key: "y" }), ["done"]);
    await rig.shows("done", { concurrencyKey: "x", concurrencyKeys: ["x", "y"], fairnessKey: "a" });
    await rig.shows("other", { concurrencyKey: null, concurrencyKeys: [], fairnessKey: "A" });
    const counts = await jobs.countBy("concurrencyKey", { state: ["blocked", "ready"] });
    assert.deepEqual(Object.fromEntries(counts.map(({ value, count }) => [value, count])), { x: 1, y: 2, z: 1 });
    assert.equal(await jobs.cancel({ fairnessKey: "A" }), 1);
  }),

  rule(
    "tenants.list gives each tenant's backlog and oldest wait, the largest first",
    async (rig, trial) => {
      const { tenants } = rig.client;
      await rig.putAll(labels("a", 50), fair("a", 2.5));
      await rig.putAll(labels("b", 3), (i) => ({ ...fair("b"), priority: i, queue: i ? "default" : "other" }));
      await rig.put("later", { ...fair("c"), delay: 9 * hour });
      await rig.put("plain");
      await trial.advance(hour);
      for (const admitted of [false, true]) {
        if (admitted) await trial.admit();
        const all = await tenants.list();
        assert.deepEqual(
          all.map(({ key, weight, waiting }) => [key, weight, waiting]),
          [
            ["a", 2.5, 50],
            ["b", 1, 3],
          ],
        );
        for (const { key, oldestWait } of all)
          assertBetween(hour, oldestWait, hour + 10 * minute, `The wait of ${key}`);
      }
      const waiting = async (options: object) => (await tenants.list(options)).map((one) => one.waiting);
      assert.deepEqual(await Promise.all([{ key: "b" }, { queue: "other" }, { limit: 1 }, { key: "c" }].map(waiting)), [
        [3],
        [1],
        [50],
        [],
      ]);
    },
    "advance",
  ),
];
