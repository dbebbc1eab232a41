import assert from "node:assert/strict";
import { defineJob, type JobOptions } from "@strandwork/core";
import { casesOf, hour } from "./rig.js";
import { modes, takesPayload } from "./singletons.js";

const rule = casesOf("keys");
const singleton = "k";

const otherKeys: Record<string, (key: string) => JobOptions> = {
  strand: (strand) => ({ strand }),
  "concurrency key": (key) => ({ concurrency: { key, performLimit: 1 } }),
  "list of concurrency keys": (key) => ({
    concurrency: [
      { key, totalLimit: 1 },
      { key: "shared", totalLimit: 1 },
    ],
  }),
  "fairness key": (key) => ({ fairness: { key } }),
};

export const mergeCases = [
  rule(
    "by default a singleton takes the newest payload, the earliest runAt and the most urgent priority",
    async (rig) => {
      const runAt = await rig.fromNow(hour);
      await rig.put("100", { singleton, delay: 2 * hour, priority: 1, maxAttempts: 1 });
      assert.equal(await rig.put("200", { singleton, runAt, priority: -1 }), "updated");
      assert.equal(await rig.put("250", { singleton, delay: 3 * hour, maxAttempts: 4, tag: "new" }), "updated");
      await rig.shows("100", { state: "scheduled", runAt, priority: -1, maxAttempts: 4, payload: "250", tag: "new" });
      assert.equal(await rig.put("300", { singleton }), "updated");
      await rig.runsInTurn("300");
    },
  ),

  rule(
    "in no mode is a merged request lost to the queued job's expiry, queue or retention",
    async (rig, trial) => {
      for (const onConflict of modes) {
        const stale = { expiresAt: await rig.fromNow(hour), queue: "unserved", keepFailed: 1 };
        await rig.put("old", { singleton, ...stale });
        await rig.shows("old", { state: "ready" });
        await rig.put("new", { singleton, onConflict, keepCompleted: true });
        await trial.advance(2 * hour);
        await rig.runsInTurn(takesPayload(onConflict) ? "new" : "old");
        await rig.shows("new", { state: "completed" });
      }
    },
    "advance",
  ),

  rule("a merged request keeps its dead letter, in every mode", async (rig, trial) => {
    const guarded = defineJob<string>({ name: "job", deadLetter: defineJob({ name: "alert" }) });
    for (const onConflict of modes) {
      await rig.put("old", { singleton });
      await rig.put("new", { singleton, onConflict }, guarded);
      await rig.end((await rig.claim())[0] as string, "fail");
    }
    assert.equal(await trial.client.jobs.count({ name: "alert" }), modes.length);
  }),

  rule("a request that has already expired leaves the queued job alone", async (rig) => {
    await rig.put("A", { singleton });
    for (const onConflict of modes)
      assert.equal(await rig.put("B", { singleton, onConflict, expiresAt: new Date(1) }), "dropped");
    await rig.runsInTurn("A");
  }),

  rule("a new payload does not get the attempts that the queued job inherited", async (rig) => {
    await rig.put("A", { singleton });
    await rig.runs("A");
    await rig.end("A", "retry", hour);
    await rig.put("B", { singleton, expiresAt: await rig.fromNow(hour) });
    await rig.shows("B", { attempts: 1, expiresAt: null });
    await rig.put("C", { singleton });
    await rig.shows("B", { attempts: 0, payload: "C" });
  }),

  ...Object.entries(otherKeys).map(([kind, keyed]) =>
    rule(`a payload with another ${kind} supersedes the queued job, and runs under its own keys`, async (rig) => {
      for (const onConflict of modes.filter(takesPayload)) {
        const options = (key: string) => ({ singleton, onConflict, ...keyed(key) });
        await rig.put("A", options("a"));
        await rig.shows("A", { payload: "A" });
        const outcomes = await rig.putAll(["B", "C", "D"], (i) => options(i ? "c" : "b"));
        assert.deepEqual(outcomes, ["inserted", "inserted", "updated"]);
        await rig.shows("A", { state: "cancelled", supersededBy: rig.id("B") });
        await rig.shows("B", { state: "cancelled", supersededBy: rig.id("C") });
        assert.equal(await rig.put("E", options("c")), "updated");
        await rig.runsInTurn("E");
      }
    }),
  ),

  rule("a payload with another strand waits its turn there, and an operator's hold passes to it", async (rig) => {
    await rig.put("A", { singleton, strand: "a" });
    await rig.client.jobs.hold(rig.only("A"));
    await rig.put("head", { strand: "b" });
    await rig.runs("head");
    await rig.put("B", { singleton, strand: "b" });
    await rig.shows("B", { state: "held" });
    await rig.client.jobs.unhold(rig.only("B"));
    await rig.runs();
    await rig.complete("head");
    await rig.runsInTurn("B");
  }),

  rule("a payload that its own key's limit rejects leaves the queued job alone", async (rig) => {
    const concurrency = { key: "full", totalLimit: 1 };
    await rig.put("filler", { concurrency, delay: hour });
    await rig.put("A", { singleton });
    assert.equal(await rig.put("B", { singleton, concurrency }), "totalLimit");
    assert.equal(await rig.put("C", { singleton }), "updated");
    await rig.runsInTurn("C");
  }),

  rule(
    "a retry by hand takes the latest of a singleton's jobs, and supersedes no request that came since",
    async (rig) => {
      for (const label of ["100", "200", "250"]) {
        await rig.put(label, { singleton });
        await rig.runs(label);
        await rig.end(label, "fail");
      }
      assert.equal(await rig.client.jobs.retry(rig.only("100", "200")), 1);
      await rig.shows("200", { state: "ready" });
      assert.equal(await rig.put("300", { singleton }), "updated");
      await rig.runs("300");
      await rig.end("300", "retry", hour);
      assert.equal(await rig.client.jobs.retry(rig.only("250")), 1);
      await rig.shows("300", { state: "scheduled", payload: "300" });
    },
  ),

  rule(
    "a transaction supersedes a queued job that was committed after its snapshot",
    async (rig, trial) => {
      const open = await trial.begin();
      await rig.put("old", { singleton, strand: "a" });
      assert.equal(await rig.put("new", { singleton, strand: "b", tx: open.tx }), "inserted");
      await open.commit();
      await rig.shows("old", { state: "cancelled", payload: "old" });
      await rig.runsInTurn("new");
    },
    "begin",
    "manyWriters",
  ),

  rule("an old job that is retried by hand does not supersede a newer one that waits to retry", async (rig) => {
    await rig.put("old", { singleton });
    await rig.client.jobs.cancel(rig.only("old"));
    await rig.put("new", { singleton });
    await rig.runs("new");
    await rig.end("new", "retry", hour);
    await rig.client.jobs.retry(rig.only("old"));
    await rig.shows("old", { waitingOn: { reason: "singleton", key: singleton, jobId: rig.id("new") } });
    await rig.client.jobs.runNow(rig.only("new"));
    await rig.runsInTurn("new", "old");
  }),
];
