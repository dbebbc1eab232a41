import assert from "node:assert/strict";
import { definePipeline, PermanentError, type PipelineHalt, type PipelineOptions } from "@strandwork/core";
import type { Case } from "../../case.js";
import { assertFields, eventsOf } from "../tools.js";
import {
  collect,
  countsOf,
  details,
  double,
  ended,
  latch,
  outputOf,
  range,
  run,
  start,
  step,
  upTo,
} from "./support.js";

const versions = (options: PipelineOptions = {}) => {
  const before = definePipeline("deploy", options).start(upTo).expand(double).collapse(collect);
  return { before, after: before.chain(step("length", (all: number[]) => all.length)) };
};

export const haltingCases: Case[] = [
  {
    promise: "lost",
    name: "a failed step halts its branch alone, onHalt runs once a run, and revive redoes only what failed",
    async run(trial) {
      const broken = new Set([1, 3]);
      const ran: number[] = [];
      const halts: PipelineHalt[] = [];
      const fragile = step("fragile", (n: number) => {
        ran.push(n);
        if (broken.has(n)) throw new PermanentError(`${n} is broken`);
        return n;
      });
      const onHalt = step("on-halt", (halt: PipelineHalt) => halts.push(halt));
      const pipeline = definePipeline("halt", { onHalt }).start(upTo).expand(fragile).chain(double).collapse(collect);
      for (const _ of range(2)) await trial.worker({ pipelines: [pipeline] });
      const halted = await run(trial, pipeline, 5);
      const { id } = halted;
      assert.deepEqual([halted.status, halted.code], ["halted", "step_failed"]);
      assert.match(halted.reason ?? "", /"fragile".*1 is broken/);
      assert.deepEqual(countsOf(halted), {
        "up-to": { completed: 1 },
        fragile: { completed: 3, failed: 2 },
        double: { completed: 3 },
        collect: {},
      });

      broken.delete(1);
      const other = trial.connect();
      const revived = await Promise.all([trial.client.pipelines.revive(id), other.pipelines.revive(id)]);
      assert.ok(revived.includes(true));
      // The slower call may find the second run already halted, and rightly open a third.
      const runs = 1 + revived.filter(Boolean).length;
      assert.match((await ended(trial, id)).reason ?? "", /3 is broken/);

      broken.clear();
      assert.equal(await trial.client.pipelines.revive(id), true);
      const result = await ended(trial, id);
      assert.deepEqual(outputOf(result), [0, 2, 4, 6, 8]);
      assert.deepEqual(
        result.runs.map(({ number, status }) => [number, status]),
        [...range(runs).map((i) => [i + 1, "halted"]), [runs + 1, "completed"]],
      );
      assert.deepEqual(
        range(5).map((n) => ran.filter((one) => one === n).length),
        [1, 2, 1, runs + 1, 1],
      );
      assert.equal(await trial.client.pipelines.revive(id), false);
      await trial.until("no job is left", async () => (await trial.client.jobs.count()) === 0);
      assert.deepEqual(
        halts.sort((a, b) => a.run - b.run),
        result.runs.slice(0, -1).map(({ number, reason }) => ({ id, name: "halt", run: number, reason })),
      );
    },
  },
  {
    promise: "keys",
    name: "an element whose key cannot be computed fails alone, and is revived with its key",
    async run(trial) {
      let mended = false;
      const strands: unknown[] = [];
      const keyed = step(
        "keyed",
        async (n: number, { client, id }) => {
          strands[n] = (await client.jobs.get(id))?.strand;
          return n;
        },
        { strand: (n) => (n === 1 && !mended ? "" : `key ${n}`) },
      );
      const pipeline = definePipeline("keyless").start(upTo).expand(keyed).collapse(collect);
      await trial.worker({ pipelines: [pipeline] });
      const halted = await run(trial, pipeline, 3);
      assert.match(halted.reason ?? "", /"keyed".*strand.*empty/);
      assert.deepEqual(countsOf(halted).keyed, { completed: 2, failed: 1 });
      mended = true;
      await trial.client.pipelines.revive(halted.id);
      const result = await ended(trial, halted.id);
      assert.deepEqual(outputOf(result), [0, 1, 2]);
      assert.deepEqual([strands, countsOf(result).keyed], [["key 0", "key 1", "key 2"], { completed: 3 }]);
    },
  },
  {
    promise: "lost",
    name: "a step cancelled by hand halts its pipeline, and can be neither destroyed nor retried apart from it",
    async run(trial) {
      const { jobs, pipelines } = trial.client;
      const pipeline = definePipeline("by-hand").start(step("first", (n: number) => n, { keepFailed: 0 }));
      const id = await start(trial, pipeline, 7);
      assert.equal(await jobs.destroy({ pipelineId: id }), 0);
      assert.equal(await jobs.cancel({ pipelineId: id }), 1);
      await trial.admit();
      assert.match((await details(trial, id)).reason ?? "", /"first".*was cancelled/);
      await trial.backend.prune();
      assert.deepEqual([await jobs.retry({ pipelineId: id }), await jobs.destroy({ pipelineId: id })], [0, 0]);
      assert.equal(await pipelines.revive(id), true);
      assert.equal((await details(trial, id)).status, "pending");
      assert.equal(await pipelines.revive(id), false);
      await trial.worker({ pipelines: [pipeline] });
      assert.equal(outputOf(await ended(trial, id)), 7);
    },
  },
  {
    promise: "same",
    name: "cancel aborts running steps, cancels waiting ones, and is final",
    async run(trial) {
      let started = 0;
      const endless = step("endless", (n: number, { signal }) => {
        started++;
        return new Promise<number>((resolve) => signal.addEventListener("abort", () => resolve(n)));
      });
      const onHalt = step("on-halt", () => {}, { queue: "unserved" });
      const pipeline = definePipeline("cancel", { onHalt }).start(upTo).expand(endless).collapse(collect);
      await trial.worker({ pipelines: [pipeline], concurrency: 2, prefetch: 0, queues: ["default"] });
      const id = await start(trial, pipeline, 5);
      await trial.until("two steps run", () => started === 2);
      assert.deepEqual(countsOf(await details(trial, id)).endless, { in_progress: 2, pending: 3 });
      const { pipelines, jobs } = trial.client;
      assert.equal(await pipelines.cancel(id), true);
      assert.equal((await ended(trial, id)).status, "cancelled");
      await trial.until("all are cancelled", async () => (await jobs.count({ state: "cancelled" })) === 5);
      await trial.admit();
      assert.deepEqual([await pipelines.cancel(id), await pipelines.revive(id)], [false, false]);
      assert.deepEqual([started, await jobs.count(), (await details(trial, id)).status], [2, 5, "cancelled"]);
    },
  },
  {
    promise: "same",
    name: "a step that completes after its pipeline was cancelled starts no other",
    async run(trial) {
      const { open, opened } = latch(trial);
      const ran: string[] = [];
      const pipeline = definePipeline("late")
        .start(
          step("first", () => {
            ran.push("first");
            return opened;
          }),
        )
        .chain(step("second", () => ran.push("second")));
      // This worker is never told of the cancel, and admission comes too late.
      const unaware = trial.connect({}, (backend) => ({
        ...backend,
        admit: async () => undefined,
        claimsOf: async (owner) => (await backend.claimsOf(owner)).map((claim) => ({ ...claim, cancelling: false })),
      }));
      let passedOver = false;
      const worker = await trial.worker({ pipelines: [pipeline] }, unaware);
      worker.on("snoozed", () => (passedOver = true));
      const id = await start(trial, pipeline);
      await trial.until("the first step runs", () => ran.length);
      await trial.client.pipelines.cancel(id);
      open();
      await trial.until("the second step has been claimed", () => passedOver || ran.length > 1);
      await worker.stop();
      await trial.admit();
      assert.deepEqual(ran, ["first"]);
      assert.deepEqual(countsOf(await details(trial, id)), { first: { completed: 1 }, second: { cancelled: 1 } });
    },
  },
  {
    promise: "lost",
    name: "with onUnknownShape, a changed definition halts a pipeline with the reason, and the earlier one finishes it as it began",
    async run(trial) {
      const { before, after } = versions({ onUnknownShape: "halt" });
      const id = await start(trial, before, 3);
      const changed = await trial.worker({ pipelines: [after] });
      assert.match((await ended(trial, id)).reason ?? "", /definition of pipeline "deploy" has changed/);
      await changed.stop();
      await trial.worker({ pipelines: [after, before] });
      await trial.client.pipelines.revive(id);
      assert.deepEqual(outputOf(await ended(trial, id)), [0, 2, 4]);
      assert.equal(outputOf(await run(trial, after, 3)), 3);
    },
  },
  {
    promise: "lost",
    name: "in a rolling deploy, a worker leaves a pipeline to a live worker that has its definition",
    async run(trial) {
      const { before, after } = versions({ onUnknownShape: "halt" });
      const overflow = await trial.worker({ pipelines: [after], forcedLatency: "1h" });
      const old = await trial.worker({ pipelines: [before] });
      let claimed = false;
      for (const event of ["snoozed", "failed"] as const) old.on(event, () => (claimed = true));
      const id = await start(trial, after, 3);
      await trial.until("the old worker has claimed the step", () => claimed);
      await old.stop();
      await overflow.stop();
      await trial.worker({ pipelines: [after] });
      assert.equal(outputOf(await ended(trial, id)), 3);
    },
  },
  {
    promise: "lost",
    name: "a run whose shape no worker has halts with a code that blames no step",
    async run(trial) {
      const halts: PipelineHalt[] = [];
      const onHalt = step("on-halt", (halt: PipelineHalt) => halts.push(halt));
      const { before, after } = versions({ onHalt, onUnknownShape: "halt" });
      await trial.worker({ pipelines: [before] });
      const { id, code, reason } = await run(trial, after, 3);
      assert.equal(code, "unknown_shape");
      assert.match(reason ?? "", /older or newer/);
      await trial.until("onHalt has run", () => halts.length);
      assert.deepEqual(halts, [{ id, name: "deploy", run: 1, reason, code }]);
    },
  },
  {
    promise: "lost",
    name: "a run waits for a worker that has its shape, and spends no throttle meanwhile",
    async run(trial) {
      const throttled = step("up-to", range, { concurrency: { performThrottle: { limit: 1, per: "1h" } } });
      const before = definePipeline("deploy").start(throttled);
      const after = definePipeline("deploy").start(throttled).chain(collect);
      const old = await trial.worker({ pipelines: [before] });
      const id = await start(trial, after, 2);
      // The step either stays at its gate, or is claimed and put back.
      await old.idle();
      const [jobId] = await trial.client.jobs.ids({ pipelineId: id });
      const reason = await trial.until("it is due", async () => {
        const waitingOn = (await trial.client.jobs.get(jobId as string))?.waitingOn;
        return waitingOn?.reason === "worker" && waitingOn;
      });
      assert.equal(reason.workers, 0);
      const [problem] = await trial.client.diagnose();
      assertFields(problem, { kind: "unserved", pipelineId: id });
      assert.match(problem?.message ?? "", /none has "deploy" in the shape/);
      await trial.worker({ pipelines: [after] });
      assert.deepEqual(outputOf(await ended(trial, id)), [0, 1]);
    },
  },
  {
    promise: "lost",
    name: "a run that was left to another worker halts once that worker has gone",
    async run(trial) {
      const { before, after } = versions({ onUnknownShape: "halt" });
      const overflow = await trial.worker({ pipelines: [after], forcedLatency: "1h" });
      const snoozed = eventsOf(await trial.worker({ pipelines: [before], lease: 1000 }), "snoozed");
      const id = await start(trial, after, 3);
      await trial.until("the old worker has put the step back", () => snoozed.length);
      await overflow.stop();
      assert.equal((await ended(trial, id)).code, "unknown_shape");
    },
  },
  {
    promise: "same",
    name: "a halted pipeline that is past its retention can be neither revived nor cancelled",
    async run(trial) {
      const pipeline = definePipeline("brief", { keepHalted: 0 }).start(upTo);
      const id = await start(trial, pipeline, 1);
      await trial.client.jobs.cancel({ pipelineId: id });
      await trial.admit();
      assertFields(await details(trial, id), { status: "halted", code: "step_cancelled" });
      assert.deepEqual(
        [await trial.client.pipelines.revive(id), await trial.client.pipelines.cancel(id)],
        [false, false],
      );
    },
  },
];
