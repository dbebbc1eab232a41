import assert from "node:assert/strict";
import type { WaitReason } from "@strandwork/core";
import { workerDetails } from "../tools.js";
import { assertNoKeyRows, casesOf, hour, labels, type Rig } from "./rig.js";

const rule = casesOf("same");
const waits = (rig: Rig, label: string, waitingOn: WaitReason | null) => rig.shows(label, { waitingOn });

export const waitingCases = [
  rule(
    "jobs.get names each gate in turn, and the job that is in the way",
    async (rig, trial) => {
      const concurrency = { key: "c", performLimit: 1 };
      await rig.put("head", { strand: "s" });
      await rig.put("started", { singleton: "k" });
      await rig.put("holder", { concurrency });
      await rig.runs("head", "started", "holder");
      await rig.put("A", { strand: "s", delay: hour, singleton: "k", concurrency });
      await waits(rig, "head", null);
      await waits(rig, "A", { reason: "strand", key: "s", jobId: rig.id("head") });
      assert.equal((await rig.client.jobs.strandHead("s"))?.id, rig.id("head"));
      assert.equal(await rig.client.jobs.strandHead("S"), null);
      await rig.complete("head");
      assert.equal((await rig.client.jobs.strandHead("s"))?.id, rig.id("A"));
      await waits(rig, "A", { reason: "time", until: (await rig.get("A")).runAt });
      await trial.advance(hour);
      await waits(rig, "A", { reason: "singleton", key: "k", jobId: rig.id("started") });
      await rig.complete("started");
      await waits(rig, "A", { reason: "performLimit", key: "c", limit: 1, jobId: rig.id("holder") });
      await rig.complete("holder");
      await rig.client.limits.set("c", 0);
      await waits(rig, "A", { reason: "performLimit", key: "c", limit: 0, jobId: null });
      await rig.client.limits.clear("c");
      await rig.client.queues.pause("default");
      await waits(rig, "A", { reason: "paused", queue: "default" });
      await rig.client.queues.resume("default");
      await waits(rig, "A", { reason: "worker", workers: 0 });
      await rig.client.jobs.hold(rig.only("A"));
      await waits(rig, "A", { reason: "held" });
      await rig.client.jobs.cancel(rig.only("A"));
      await waits(rig, "A", null);
    },
    "advance",
  ),

  rule("jobs.get names a throttle, and a waiter that may not be overtaken", async (rig) => {
    const performThrottle = { limit: 1, per: hour };
    await rig.putAll(["A", "B"], { concurrency: { key: "t", performThrottle } });
    await rig.putAll(["X", "Y", "Z"], (i) => ({ concurrency: { key: "c", performLimit: i < 2 ? 1 : 5 } }));
    await rig.runs("A", "X");
    await rig.complete("A");
    await waits(rig, "B", { reason: "performThrottle", key: "t", ...performThrottle });
    await waits(rig, "Z", { reason: "turn", key: "c" });
  }),

  rule("jobs.get blames no key for a job that lacks only a worker", async (rig, trial) => {
    await rig.put("A", { strand: "s" });
    await rig.put("B", { concurrency: { performLimit: 1, performThrottle: { limit: 1, per: hour } } });
    for (const label of ["A", "B"])
      assert.deepEqual((await rig.get(label)).waitingOn, { reason: "worker", workers: 0 });
    await trial.backend.heartbeat("able", hour, workerDetails);
    await trial.backend.heartbeat("other name", hour, { ...workerDetails, names: ["other"] });
    await trial.backend.heartbeat("other queue", hour, { ...workerDetails, queues: ["other"] });
    await waits(rig, "A", { reason: "worker", workers: 1 });
  }),

  rule(
    "no key leaves a row behind once it is idle, however its jobs ended",
    async (rig, trial) => {
      const { jobs, locks } = rig.client;
      const throttle = { limit: 9, per: hour };
      const optionsOf = (i: number) => ({
        strand: `s${i}`,
        singleton: `k${i}`,
        concurrency: { key: `c${i}`, totalLimit: 1, performThrottle: throttle, enqueueThrottle: throttle },
      });
      await rig.putAll(labels("j", 6), optionsOf);
      assert.equal(await rig.put("rejected", { ...optionsOf(0), singleton: "rejected" }), "totalLimit");
      await jobs.cancel(rig.only("j0"));
      await jobs.destroy(rig.only("j1"));
      await rig.runs("j2", "j3", "j4", "j5");
      await rig.complete("j2");
      await rig.end("j3", "fail");
      await rig.put("twin", { singleton: "k4" });
      await rig.end("j4", "retry");
      await rig.runsInTurn("twin");
      await rig.end("j5", "cancel");
      await rig.put("expiring", { ...optionsOf(6), expiresAt: await rig.fromNow(hour) });
      await (await locks.tryAcquire("released"))?.release();
      await locks.tryAcquire("expired", { ttl: hour });
      await trial.advance(2 * hour);
      await assertNoKeyRows(trial);
    },
    "advance",
    "countKeyRows",
  ),
];
