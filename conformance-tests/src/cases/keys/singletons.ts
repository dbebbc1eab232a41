import assert from "node:assert/strict";
import type { OnConflict } from "@strandwork/core";
import { casesOf, hour, job, labels, waysBack } from "./rig.js";

const rule = casesOf("keys");
const singleton = "k";
export const modes: OnConflict[] = ["latest", "useEarliest", "overwrite", "replace", "patient", "loose"];
export const takesPayload = (mode: OnConflict) => mode === "latest" || mode === "overwrite" || mode === "replace";

export const singletonCases = [
  ...modes.map((onConflict) =>
    rule(`${onConflict}: a key has one started and one queued job, which waits for it`, async (rig) => {
      const options = { singleton, onConflict };
      const overwrites = takesPayload(onConflict);
      assert.equal(await rig.put("A", options), "inserted");
      await rig.runs("A");
      assert.equal(await rig.put("B", options), "inserted");
      assert.equal(await rig.put("C", options), overwrites ? "updated" : "dropped");
      assert.equal(rig.id("C"), rig.id("B"));
      await rig.runs();
      await rig.complete("A");
      await rig.runsInTurn(overwrites ? "C" : "B");
      assert.equal(await rig.put("D", options), "inserted");
    }),
  ),

  rule("useEarliest moves runAt earlier only, and keeps the first payload", async (rig) => {
    const runAt = await rig.fromNow(hour);
    const options = { singleton, onConflict: "useEarliest" as const };
    await rig.put("A", { singleton, delay: 2 * hour });
    assert.equal(await rig.put("B", { ...options, runAt }), "updated");
    assert.equal(await rig.put("C", { ...options, runAt }), "dropped");
    assert.equal(await rig.put("D", { ...options, delay: 3 * hour }), "dropped");
    await rig.shows("A", { state: "scheduled", runAt, payload: "A" });
    assert.equal(await rig.put("E", options), "updated");
    await rig.runsInTurn("A");
  }),

  rule("patient and loose leave the queued job as it is", async (rig) => {
    const runAt = await rig.fromNow(hour);
    await rig.put("A", { singleton, runAt });
    for (const onConflict of ["patient", "loose"] as const) {
      assert.equal(await rig.put("B", { singleton, onConflict }), "dropped");
    }
    await rig.shows("A", { state: "scheduled", runAt, payload: "A" });
  }),

  rule(
    "overwrite debounces: it postpones even a ready job, which runs once with the last payload",
    async (rig, trial) => {
      const options = { singleton, onConflict: "overwrite" as const };
      await rig.put("A", options);
      await rig.shows("A", { state: "ready" });
      for (const label of ["B", "C"]) {
        assert.equal(await rig.put(label, { ...options, delay: 2 * hour }), "updated");
        await trial.advance(hour);
        await rig.runs();
      }
      await trial.advance(hour);
      await rig.runsInTurn("C");
    },
    "advance",
  ),

  rule(
    "replace takes the newer priority and retry options, where overwrite keeps the first",
    async (rig, trial) => {
      for (const onConflict of ["overwrite", "replace"] as const) {
        const options = { singleton: onConflict, onConflict, delay: 2 * hour };
        await rig.put("first", { ...options, expiresAt: await rig.fromNow(3 * hour), maxAttempts: 2, timeout: 5 });
        await trial.advance(1.5 * hour);
        const newer = { ...options, expiresAt: await rig.fromNow(3 * hour), priority: -4, maxAttempts: 7 };
        assert.equal(await rig.put(onConflict, newer), "updated");
        await trial.advance(2 * hour);
        const taken = onConflict === "replace" ? { priority: -4, maxAttempts: 7 } : { priority: 0, maxAttempts: 2 };
        await rig.shows(onConflict, { state: "ready", ...taken });
        await rig.runs(onConflict);
      }
      assert.equal(rig.claimOf("replace").settings.timeout, undefined);
    },
    "advance",
  ),

  rule("one bulk call decides each singleton as if those before it were stored", async (rig) => {
    await rig.put("old", { singleton: "a" });
    const keys = ["a", "b", "b", "a", "b"];
    const outcomes = await rig.putAll(labels("j", 5), (i) => ({
      singleton: keys[i],
      onConflict: i < 2 || i === 4 ? "patient" : "overwrite",
      priority: 1,
    }));
    assert.deepEqual(outcomes, ["dropped", "inserted", "updated", "updated", "dropped"]);
    assert.deepEqual(rig.only("j0", "j2", "j3", "j4"), rig.only("old", "j1", "old", "j1"));
    await rig.runs("j3", "j2");
  }),

  rule("concurrent producers of one singleton store exactly one job, in every mode", async (_, trial) => {
    const producers = Array.from({ length: 4 }, () => trial.connect());
    for (const onConflict of modes) {
      const results = await Promise.all(
        producers.map((client) => client.enqueue(job, "x", { singleton: onConflict, onConflict })),
      );
      assert.equal(results.filter(({ outcome }) => outcome === "inserted").length, 1);
      assert.equal(new Set(results.map(({ id }) => id)).size, 1);
    }
    assert.equal(await trial.client.jobs.count(), modes.length);
  }),

  rule(
    "a delayed singleton that fails once runs again",
    async (rig, trial) => {
      await rig.put("A", { singleton, delay: hour });
      await trial.advance(hour);
      await rig.runs("A");
      await rig.end("A", "retry", hour);
      await rig.runs();
      await trial.advance(hour);
      await rig.runsInTurn("A");
    },
    "advance",
  ),

  ...waysBack.map((how) =>
    rule(`a started singleton that goes back by ${how} is superseded by its twin`, async (rig) => {
      await rig.put("A", { singleton });
      await rig.put("bystander", { singleton: "other" });
      await rig.runs("A", "bystander");
      await rig.put("B", { singleton });
      await rig.end("A", how, hour);
      await rig.shows("A", { state: "cancelled", supersededBy: rig.id("B") });
      await rig.shows("B", { attempts: how === "retry" ? 1 : 0, crashes: how === "crash" ? 1 : 0 });
      await rig.runsInTurn("B");
      await rig.complete("bystander");
    }),
  ),

  rule("a twin that arrives later supersedes too, and takes the earlier runAt", async (rig) => {
    await rig.put("A", { singleton });
    await rig.runs("A");
    await rig.end("A", "retry", hour);
    await rig.runs();
    const { runAt } = await rig.get("A");
    assert.equal(await rig.put("B", { singleton, delay: 5 * hour }), "inserted");
    await rig.shows("B", { state: "scheduled", runAt, attempts: 1, payload: "B" });
    await rig.shows("A", { state: "cancelled", supersededBy: rig.id("B") });
    assert.equal(await rig.put("C", { singleton, onConflict: "patient" }), "dropped");
    assert.equal(rig.id("C"), rig.id("B"));
  }),

  rule("a twin that supersedes keeps its own place in its strand", async (rig) => {
    await rig.put("A", { singleton, strand: "s" });
    await rig.runs("A");
    await rig.put("between", { strand: "s" });
    await rig.put("B", { singleton, strand: "s" });
    await rig.end("A", "retry");
    await rig.runsInTurn("between", "B");
  }),

  rule("a singleton that fails for good passes nothing on to its twin", async (rig) => {
    await rig.put("A", { singleton });
    await rig.runs("A");
    await rig.put("B", { singleton });
    await rig.end("A", "fail");
    await rig.shows("A", { state: "failed", supersededBy: null });
    await rig.shows("B", { state: "ready", attempts: 0 });
  }),

  rule("a held singleton keeps the queued place, and a cancelled or destroyed one gives it up", async (rig) => {
    const { jobs } = rig.client;
    await rig.put("A", { singleton });
    await jobs.hold(rig.only("A"));
    assert.equal(await rig.put("B", { singleton, onConflict: "overwrite" }), "updated");
    await rig.shows("A", { state: "held", payload: "B" });
    await jobs.cancel(rig.only("A"));
    assert.equal(await rig.put("C", { singleton }), "inserted");
    await jobs.destroy(rig.only("C"));
    assert.equal(await rig.put("D", { singleton }), "inserted");
    await rig.runsInTurn("D");
  }),

  rule(
    "an expired twin neither stands in for a new job nor counts against its limit",
    async (rig, trial) => {
      const expiresAt = await rig.fromNow(hour);
      const options = (i: number) => ({
        singleton: `k${i}`,
        onConflict: modes[i],
        concurrency: { key: `c${i}`, enqueueLimit: 1 },
      });
      await rig.putAll(labels("old", modes.length), (i) => ({ ...options(i), expiresAt }));
      await trial.advance(hour);
      for (const i of modes.keys()) assert.equal(await rig.put(`new${i}`, options(i)), "inserted");
      await rig.runs(...labels("new", modes.length));
      assert.equal(await rig.client.jobs.count({ state: "failed" }), modes.length);
    },
    "advance",
  ),

  rule("a job that is enqueued already expired does not absorb a twin of the same call", async (rig) => {
    await rig.putAll(["old", "new"], (i) => ({ singleton, expiresAt: i === 0 ? new Date(1) : undefined }));
    await rig.runs("new");
  }),

  rule("a retry by hand never overwrites a queued twin, and waits for a started one", async (rig) => {
    const options = { singleton, onConflict: "overwrite" as const };
    await rig.put("A", options);
    await rig.runs("A");
    await rig.end("A", "fail");
    await rig.put("B", options);
    assert.equal(await rig.client.jobs.retry(rig.only("A")), 0);
    await rig.shows("A", { state: "failed" });
    await rig.runs("B");
    assert.equal(await rig.client.jobs.retry(rig.only("A")), 1);
    assert.equal(await rig.put("C", { singleton, onConflict: "patient" }), "dropped");
    assert.equal(rig.id("C"), rig.id("A"));
    await rig.runs();
    await rig.complete("B");
    await rig.runsInTurn("A");
  }),

  rule("a retry by hand of several jobs of one key brings back the one that ended last", async (rig) => {
    for (const label of ["A", "B"]) {
      await rig.put(label, { singleton });
      await rig.client.jobs.cancel(rig.only(label));
    }
    assert.equal(await rig.client.jobs.retry({ key: singleton }), 1);
    await rig.runsInTurn("B");
    await rig.shows("A", { state: "cancelled" });
  }),
];
