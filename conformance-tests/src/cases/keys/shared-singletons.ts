import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { casesOf, hour, job, other } from "./rig.js";
import { modes } from "./singletons.js";

const rule = casesOf("keys");
const singleton = "doc:7";

export const sharedSingletonCases = [
  rule("two names with one singleton key are never merged, and never run together", async (rig) => {
    for (const onConflict of modes) {
      assert.equal(await rig.put("A", { singleton, onConflict }), "inserted");
      assert.equal(await rig.put("B", { singleton, onConflict }, other), "inserted");
      await rig.runs("A");
      await rig.shows("B", { waitingOn: { reason: "singleton", key: singleton, jobId: rig.id("A") } });
      assert.equal(await rig.put("C", { singleton, onConflict: "patient" }, other), "dropped");
      assert.equal(rig.id("C"), rig.id("B"));
      await rig.complete("A");
      await rig.runsInTurn("B");
    }
  }),

  rule("a job of another name neither cancels a singleton's retry nor waits out its backoff", async (rig) => {
    await rig.put("A", { singleton });
    await rig.runs("A");
    await rig.put("B", { singleton }, other);
    await rig.end("A", "retry", hour);
    await rig.runs("B");
    await rig.shows("A", { state: "scheduled", supersededBy: null });
    await rig.client.jobs.runNow(rig.only("A"));
    await rig.runs();
    await rig.complete("B");
    await rig.runsInTurn("A");
  }),

  rule(
    "names take turns at a singleton key, however urgent or restless one of them is",
    async (rig, trial) => {
      await rig.put("A", { singleton, priority: -9 });
      await rig.runs("A");
      await rig.put("B", { singleton, priority: 9 }, other);
      await trial.advance(hour);
      await rig.put("A2", { singleton, priority: -9, runAt: new Date(1) });
      await rig.complete("A");
      await rig.runs("B");
      await rig.end("B", "snooze");
      await rig.runs("A2");
      await trial.advance(hour);
      await rig.put("A3", { singleton, priority: -9 });
      await rig.complete("A2");
      await rig.runsInTurn("B", "A3");
    },
    "advance",
  ),

  rule("a ready singleton that is put off or held gives its key to another name", async (rig) => {
    for (const putOff of [
      () => rig.put("A", { singleton, onConflict: "replace", delay: hour }),
      () => rig.client.jobs.hold(rig.only("A")),
    ]) {
      await rig.put("A", { singleton });
      await rig.put("B", { singleton }, other);
      await rig.shows("B", { state: "blocked" });
      await putOff();
      await rig.runsInTurn("B");
    }
  }),

  rule("a name that no worker takes keeps no other from its singleton key", async (rig, trial) => {
    const ran: string[] = [];
    const note = (label: string) => void ran.push(label);
    await rig.put("unserved", { singleton });
    await rig.put("before the worker", { singleton }, other);
    await rig.shows("unserved", { state: "ready" });
    await trial.worker({ jobs: [other.withHandler(note)] });
    await trial.until("the first has run", () => ran.length === 1);
    await rig.put("after the worker", { singleton }, other);
    await trial.until("the second has run", () => ran.length === 2);
    await trial.worker({ jobs: [job.withHandler(note)] });
    await trial.until("all have run", () => ran.length === 3);
    assert.deepEqual(ran, ["before the worker", "after the worker", "unserved"]);
  }),

  rule("a job of a paused queue gives its singleton key to another name", async (rig) => {
    await rig.put("A", { singleton, queue: "other" });
    await rig.client.queues.pause("other");
    await rig.shows("A", { state: "ready" });
    await rig.put("B", { singleton }, other);
    await rig.runs("B");
    await rig.client.queues.resume("other");
    await rig.runs();
    await rig.complete("B");
    await rig.runsInTurn("A");
  }),

  rule("a name and a singleton key are told apart wherever they split, and at their longest", async (rig, trial) => {
    const long = `${"/".repeat(252)}éx`;
    const pairs = [
      ["a", "b/:c"],
      ["a/:b", "c"],
      [long, long],
      [long, long.replace("x", "y")],
    ] as const;
    const put = ([name, key]: (typeof pairs)[number]) => rig.put(key, { singleton: key }, defineJob({ name }));
    for (const outcome of ["inserted", "updated"]) for (const pair of pairs) assert.equal(await put(pair), outcome);
    assert.equal((await trial.claim({ names: ["a", "a/:b", long] })).length, pairs.length);
    for (const pair of pairs) assert.equal(await put(pair), "inserted");
  }),
];
