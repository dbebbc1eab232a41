import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { casesOf, hour, labels, other, waysBack } from "./rig.js";

const rule = casesOf("keys");
const timed = casesOf("keys", "advance");
const limit = (performLimit: number) => ({ concurrency: { key: "c", performLimit } });
const throttle = (limit: number, per = 2 * hour) => ({ concurrency: { key: "c", performThrottle: { limit, per } } });

export const limitCases = [
  rule("performLimit holds across job names, and a waiter uses no attempt", async (rig) => {
    await rig.putAll(["A", "B"], limit(2));
    await rig.put("C", { ...limit(2), queue: "other" }, other);
    await rig.put("D", limit(2));
    await rig.runs("A", "B");
    await rig.runs();
    await rig.shows("C", { state: "blocked", attempts: 0 });
    await rig.complete("B");
    await rig.runs("C");
    await rig.complete("A", "C");
    await rig.runs("D");
  }),

  rule("a concurrency key is computed from the payload, or else is the job's name", async (rig) => {
    const key = (label: string) => (label === "none" ? null : label.slice(0, 1));
    const computed = defineJob({ name: "job", concurrency: { key, performLimit: 1 } });
    for (const label of ["a1", "a2", "b1", "none", "none"]) await rig.put(label, {}, computed);
    for (const label of ["X", "Y"]) await rig.put(label, { concurrency: { performLimit: 1 } }, other);
    await rig.runs("a1", "b1", "none", "none", "X");
    await rig.shows("Y", { concurrencyKey: "other" });
  }),

  rule("waiters get a slot by priority, then runAt, then id", async (rig) => {
    await rig.put("first", limit(1));
    await rig.runs("first");
    await rig.putAll(["C", "D"], { ...limit(1), runAt: new Date(2000) });
    await rig.put("B", { ...limit(1), runAt: new Date(1000) });
    await rig.put("A", { ...limit(1), priority: -1 });
    await rig.complete("first");
    await rig.runsInTurn("A", "B", "C", "D");
  }),

  rule("a limit belongs to the job being checked, and a waiter that does not fit is not overtaken", async (rig) => {
    await rig.put("unlimited", { concurrency: { key: "c" } });
    await rig.put("wide", limit(2));
    await rig.put("narrow", limit(1));
    await rig.put("late", limit(9));
    await rig.runs("unlimited", "wide");
    await rig.complete("wide");
    await rig.runs();
    await rig.complete("unlimited");
    await rig.runs("narrow", "late");
  }),

  rule("a slot comes free however its job ends", async (rig) => {
    for (const how of [...waysBack, "fail", "cancel"] as const) {
      await rig.put("A", limit(1));
      await rig.runs("A");
      await rig.put("B", { ...limit(1), priority: -1 });
      await rig.runs();
      await rig.end("A", how, hour);
      await rig.runs("B");
      await rig.client.jobs.destroy(rig.only("A"));
      await rig.complete("B");
    }
  }),

  rule("a job that is held, cancelled or destroyed before its claim gives up its slot", async (rig) => {
    await rig.putAll(["A", "B", "C", "D"], limit(1));
    for (const [label, action] of Object.entries({ A: "hold", B: "cancel", C: "destroy" } as const)) {
      await rig.shows(label, { state: "ready" });
      await rig.client.jobs[action](rig.only(label));
    }
    await rig.runs("D");
    await rig.client.jobs.unhold(rig.only("A"));
    await rig.runs();
    await rig.complete("D");
    await rig.runs("A");
  }),

  rule("a job in a paused queue takes no slot, and needs one again when the queue resumes", async (rig) => {
    await rig.putAll(["A", "B"], { ...limit(1), queue: "other" });
    await rig.put("C", limit(1));
    await rig.shows("A", { state: "ready" });
    await rig.client.queues.pause("other");
    await rig.runs("C");
    await rig.client.queues.resume("other");
    await rig.runs();
    await rig.complete("C");
    await rig.runsInTurn("A", "B");
  }),

  rule("a waiter that does not fit holds up no one once its queue is paused", async (rig) => {
    await rig.put("holder", limit(1));
    await rig.put("narrow", { ...limit(1), queue: "other" });
    await rig.put("wide", limit(2));
    await rig.runs("holder");
    await rig.client.queues.pause("other");
    await rig.runs("wide");
  }),

  rule("limits.set overrides the perform limit both ways, and limits.clear restores it", async (rig) => {
    const { limits } = rig.client;
    await rig.putAll(labels("j", 8), limit(1));
    await limits.set("c", 3);
    assert.deepEqual(await limits.list(), [{ key: "c", limit: 3 }]);
    await rig.runs("j0", "j1", "j2");
    await limits.set("c", 2);
    await rig.complete("j0");
    await rig.runs();
    await limits.set("c", 0);
    await rig.complete("j1", "j2");
    await rig.runs();
    await limits.set("c", 5);
    await limits.clear("c");
    assert.deepEqual(await limits.list(), []);
    await rig.runsInTurn("j3", "j4", "j5", "j6", "j7");
  }),

  rule("a lowered limit holds once limits.set returns, however many jobs were admitted", async (rig, trial) => {
    await rig.putAll(labels("j", 1001), { concurrency: { key: "c" } });
    await trial.admit();
    assert.equal(await rig.client.jobs.count({ state: "ready" }), 1001);
    await rig.client.limits.set("c", 1);
    assert.equal(await rig.client.jobs.count({ state: "ready" }), 1);
    await rig.runs("j0");
  }),

  rule("a changed limit reaches every admitted job, and gives the slots out again in order", async (rig, trial) => {
    await rig.client.limits.set("c", 5000);
    await rig.putAll(labels("j", 1002), (i) => limit(i < 1000 ? 5000 : 1));
    await trial.admit();
    await rig.client.limits.clear("c");
    assert.deepEqual(
      (await rig.client.jobs.list({ state: "blocked" })).map((job) => job.payload),
      ["j1000", "j1001"],
    );
  }),

  timed("performThrottle allows N starts in any window, whether or not those jobs are finished", async (rig, trial) => {
    await rig.put("A", throttle(2));
    await rig.runsInTurn("A");
    await trial.advance(hour);
    await rig.putAll(["B", "C", "D", "E"], throttle(2));
    await rig.runs("B");
    await trial.advance(hour);
    await rig.runsInTurn("C");
    await trial.advance(hour);
    await rig.runs("D");
  }),

  timed("a throttle saves nothing up while workers are away or busy", async (rig, trial) => {
    await rig.putAll(labels("j", 6), throttle(2));
    for (let i = 0; i < 2; i++) {
      await trial.admit();
      await trial.advance(3 * hour);
    }
    assert.deepEqual(await rig.claim({ prefetch: true }), ["j0", "j1"]);
    await trial.advance(3 * hour);
    await rig.runs();
    await rig.start("j0", "j1");
    await trial.advance(hour);
    await rig.runs();
    await trial.advance(hour);
    await rig.runs("j2", "j3");
  }),

  timed("every attempt is a start under a throttle, but a claim that never started is not", async (rig, trial) => {
    await rig.put("A", throttle(1));
    for (const how of ["unlock", "crash"] as const) {
      assert.deepEqual(await rig.claim(), ["A"]);
      await rig.end("A", how);
    }
    await rig.runs("A");
    await rig.end("A", "retry");
    await rig.runs();
    await trial.advance(2 * hour);
    await rig.runs("A");
  }),

  timed("a start counts for the window of the job that made it", async (rig, trial) => {
    await rig.put("long", throttle(1, 3 * hour));
    await rig.put("short", throttle(1, hour));
    await rig.put("next", throttle(1, 3 * hour));
    await rig.runsInTurn("long");
    await trial.advance(2 * hour);
    await rig.runs();
    await trial.advance(hour);
    await rig.runsInTurn("short");
    await trial.advance(hour);
    await rig.runs("next");
  }),

  timed("a limit and a throttle on one key both hold, and limits.set lifts only the limit", async (rig, trial) => {
    await rig.putAll(["A", "B", "C"], { concurrency: { ...throttle(2).concurrency, performLimit: 1 } });
    await rig.runs("A");
    await rig.client.limits.set("c", 9);
    await rig.runs("B");
    await trial.advance(2 * hour);
    await rig.runs("C");
  }),

  timed("a job keeps each gate that it has passed while it waits at the next", async (rig, trial) => {
    await rig.put("started", { singleton: "k" });
    await rig.put("all", { strand: "s", delay: hour, singleton: "k2", ...limit(1) });
    await rig.put("behind", { strand: "s" });
    await rig.runs("started");
    await rig.put("twin", { strand: "t", singleton: "k", ...limit(1) });
    await rig.put("behind twin", { strand: "t" });
    // Neither the job that waits for its time nor the one that waits for its singleton has taken the slot.
    await rig.put("slot", { ...limit(1), priority: 5 });
    await rig.runs("slot");
    await trial.advance(hour);
    await rig.complete("started");
    await rig.runs();
    await rig.complete("slot");
    await rig.runs("twin");
    await rig.complete("twin");
    assert.deepEqual((await rig.claim()).sort(), ["all", "behind twin"]);
    await rig.complete("all");
    await rig.runs("behind");
  }),

  rule("a singleton that an overwrite postpones gives up its slot and keeps its strand", async (rig) => {
    const options = { strand: "s", singleton: "k", onConflict: "overwrite" as const, ...limit(1) };
    await rig.put("A", options);
    await rig.shows("A", { state: "ready" });
    await rig.put("behind", { strand: "s" });
    await rig.put("waiter", limit(1));
    await rig.put("A", { ...options, delay: hour });
    await rig.runs("waiter");
  }),
];
