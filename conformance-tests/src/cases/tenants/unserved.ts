import assert from "node:assert/strict";
import { defineJob, definePipeline, type JobOptions } from "@strandwork/core";
import type { Trial } from "../../trial.js";
import { casesOf, hour, job, labels, other } from "../keys/rig.js";
import { untilEmpty, workerDetails } from "../tools.js";
import { reserveX } from "./reservations.js";
import { assertTidy, exclusive, fair, flood } from "./support.js";

const rule = casesOf("lost");
const [runsJob, runsOther] = [job.withHandler(() => {}), other.withHandler(() => {})];
const one = { concurrency: { key: "one", performLimit: 1 } };

const untilLeft = (trial: Trial, count: number) =>
  trial.until(`${count} job(s) are left`, async () => (await trial.client.jobs.count()) === count);

const stepsAside = (what: string, options: JobOptions) =>
  rule(
    `a job whose name, queue or priority no worker takes holds no slot ${what}, and runs once one does`,
    async (rig, trial) => {
      await rig.put("name", options, other);
      await rig.put("queue", { ...options, queue: "other" });
      await rig.put("priority", { ...options, priority: -1 });
      // With no worker yet, they are given the slots.
      await trial.admit();
      await rig.putAll(labels("j", 3), options);
      const drained = await trial.client.drain({ jobs: [runsJob], minPriority: 0 });
      assert.deepEqual(drained, { completed: 3, failed: 0, idle: true });
      await trial.worker({ jobs: [runsJob], minPriority: 0 });
      for (const label of ["name", "queue", "priority"])
        assert.deepEqual((await rig.get(label)).waitingOn, { reason: "worker", workers: 0 });
      const stats = await trial.client.queues.stats();
      assert.ok(!trial.backend.readGates || stats.some(({ runnable }) => runnable > 0));
      const later = await trial.connect().drain({ jobs: [runsJob, runsOther], queues: ["default", "other"] });
      assert.equal(later.completed, 3);
      assert.deepEqual(trial.errors, []);
    },
  );

export const unservedCases = [
  stepsAside("of a limit", one),
  stepsAside("in a line", { ...exclusive("x", "y"), ...fair("a") }),

  rule(
    "a merge that changes a singleton's priority has it take a slot, or give one back, by the new priority",
    async (rig, trial) => {
      const merge = (label: string, priority: number) =>
        rig.put(label, { ...one, singleton: "k", onConflict: "replace", priority });
      const spare = await trial.worker({ jobs: [runsJob], maxPriority: 5, forcedLatency: hour });
      const untilIs = (state: string) =>
        trial.until(`it is ${state}`, async () => (await rig.get("a")).state === state);
      await merge("a", 0);
      await untilIs("ready");
      await merge("b", 10);
      await rig.put("behind", one);
      await trial.until("the next has the slot", async () => (await rig.get("behind")).state === "ready");
      await merge("c", 0);
      await spare.stop();
      assert.equal((await trial.client.drain({ jobs: [runsJob], maxPriority: 5 })).completed, 2);
    },
  ),

  rule(
    "a step that workers leave for its shape holds no slot, even if its own definition would have halted",
    async (rig, trial) => {
      const limited = defineJob({ name: "limited", ...one, run() {} });
      const before = definePipeline("deploy", { onUnknownShape: "halt" }).start(limited);
      const after = definePipeline("deploy").start(limited).chain(limited);
      await trial.client.pipelines.start(before, 0);
      await trial.admit();
      await rig.putAll(labels("j", 3), one);
      await trial.worker({ jobs: [runsJob], pipelines: [after] });
      await untilLeft(trial, 1);
      await trial.worker({ pipelines: [before] });
      await untilEmpty(trial);
    },
  ),

  rule("a job that no worker takes uses no start of a throttle", async (rig, trial) => {
    const options = { concurrency: { key: "rate", performThrottle: { limit: 2, per: hour } } };
    await flood(trial, other, labels("o", 3), options);
    await rig.putAll(labels("j", 3), options);
    assert.equal((await trial.client.drain({ jobs: [runsJob] })).completed, 2);
  }),

  rule("a job gives its slot back when its only worker stops or is lost", async (rig, trial) => {
    await trial.worker({ jobs: [runsJob], lease: 1000 });
    // It is alive, and leaves every job that is less than an hour old.
    const spare = await trial.worker({ jobs: [runsOther], forcedLatency: hour });
    const departures = [
      () => spare.stop(),
      () => trial.backend.heartbeat("lost", 1, { ...workerDetails, names: ["other"] }),
    ];
    await rig.put("stranded", one, other);
    for (const depart of departures) {
      await trial.until("it has the slot", async () => (await rig.get("stranded")).state === "ready");
      await rig.putAll(labels("j", 3), one);
      await depart();
      await untilLeft(trial, 1);
      await trial.backend.heartbeat("lost", hour, { ...workerDetails, names: ["other"] });
    }
    await trial.worker({ jobs: [runsOther] });
    await untilEmpty(trial);
  }),

  rule(
    "more jobs than one pass takes step aside, stay so when their queue is resumed, and come back",
    async (rig, trial) => {
      const roomy = { concurrency: { key: "roomy", performLimit: 1050 } };
      await flood(trial, other, labels("o", 1100), roomy);
      await trial.admit();
      await rig.put("served", roomy);
      assert.equal((await trial.client.drain({ jobs: [runsJob] })).completed, 1);
      for (const action of ["pause", "resume"] as const) {
        await trial.client.queues[action]("default");
        await trial.admit();
      }
      assert.equal(await trial.client.jobs.count({ state: "blocked" }), 1100);
      assert.equal((await trial.client.drain({ jobs: [runsOther], concurrency: 200 })).completed, 1100);
    },
  ),

  rule(
    "a job that no worker takes gives up the slot that was kept for it, and uses none of its tenant's",
    async (rig, trial) => {
      const holder = await reserveX(rig, () => rig.put("both", { ...exclusive("x", "y"), ...fair("a") }, other));
      await trial.backend.heartbeat("owner", hour, workerDetails);
      await rig.client.tenants.limit("b", 1);
      await rig.put("first of b", fair("b"), other);
      await trial.admit();
      await rig.put("x", exclusive("x"));
      await rig.put("second of b", fair("b"));
      assert.equal((await trial.client.drain({ jobs: [runsJob] })).completed, 2);
      await rig.complete(holder);
      await trial.worker({ jobs: [runsOther] });
      await assertTidy(trial);
    },
  ),

  rule("a step that waits for a worker with its pipeline's definition holds no slot", async (_, trial) => {
    for (const options of [one, exclusive("x", "y")]) {
      const step = defineJob({ name: "step", ...options, run() {} });
      const short = definePipeline("deploy", { onUnknownShape: "wait" }).start(step);
      const long = short.chain(step);
      await trial.client.drain({ pipelines: [short] });
      const { id } = await trial.client.pipelines.start(long);
      await trial.client.pipelines.start(short);
      assert.equal((await trial.client.drain({ pipelines: [short] })).completed, 1);
      assert.equal(await trial.client.jobs.count({ pipelineId: id, state: "blocked" }), 1);
      assert.equal((await trial.client.drain({ pipelines: [long] })).completed, 2);
    }
  }),
];
