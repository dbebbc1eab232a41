import assert from "node:assert/strict";
import { setImmediate } from "node:timers/promises";
import { definePipeline, PermanentError } from "@strandwork/core";
import type { Backend } from "@strandwork/core/internal";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { assertFields } from "../tools.js";
import { collect, double, ended, latch, outputOf, run, start, step, upTo } from "./support.js";

const stepOf = (trial: Trial, pipelineId: string, fits: Record<string, unknown>) =>
  trial.until(`a step is ${JSON.stringify(fits)}`, async () =>
    (await trial.client.jobs.list({ pipelineId })).find((job) =>
      Object.entries(fits).every(([field, value]) => job[field as keyof typeof job] === value),
    ),
  );

const undosLeft = async (trial: Trial) =>
  (await trial.client.diagnose()).filter(({ kind }) => kind === "undoLeft").map(({ jobId }) => jobId);

const waitsToBeUndone = (undo: (n: number) => unknown) =>
  step("book", async (n: number, ctx) => {
    await ctx.step("charge", () => n, { undo });
    await ctx.sleep("wait", "30d");
    return n;
  });

export const unwindingCases: Case[] = [
  {
    promise: "lost",
    name: "a pipeline's cancel undoes its unfinished jobs, and the pipeline is kept until they have ended",
    async run(trial) {
      const { open, opened } = latch(trial);
      const undone: number[] = [];
      const book = waitsToBeUndone((n) => opened.then(() => undone.push(n)));
      const pipeline = definePipeline("trip", { keepFinished: 0 }).start(upTo).expand(book).collapse(collect);
      await trial.worker({ pipelines: [pipeline] });
      const id = await start(trial, pipeline, 3);
      const jobs = () => trial.client.jobs.list({ pipelineId: id, name: "book" });
      await trial.until("all sleep", async () => (await jobs()).filter((job) => job.suspendedOn).length === 3);
      await trial.client.pipelines.cancel(id);
      await trial.until("all unwind", async () => (await jobs()).every((job) => job.unwinding === "cancelled"));
      await trial.backend.prune();
      assertFields(await trial.client.pipelines.get(id), { status: "cancelled" });
      open();
      await trial.until("all have ended", async () => (await jobs()).every((job) => job.state === "cancelled"));
      assert.deepEqual(undone.sort(), [0, 1, 2]);
    },
  },
  {
    promise: "lost",
    name: "a cancelled pipeline is kept while a job has an undo left, which the diagnosis names and a retry runs",
    async run(trial) {
      let tries = 0;
      const book = waitsToBeUndone(() => {
        if (++tries < 3) throw new PermanentError("The bank is closed");
      });
      const pipeline = definePipeline("trip", { keepFinished: 0 }).start(book).chain(double);
      await trial.worker({ pipelines: [pipeline] });
      const id = await start(trial, pipeline, 3);
      const { id: jobId } = await stepOf(trial, id, { suspendedOn: "sleep" });
      await trial.client.pipelines.cancel(id);
      for (const expected of [1, 2]) {
        await stepOf(trial, id, { undo: "unfinished" });
        await trial.backend.prune();
        assert.deepEqual([tries, await undosLeft(trial)], [expected, [jobId]]);
        assert.equal(await trial.client.jobs.retry({ ids: [jobId] }, { fresh: true }), 0);
        assert.equal(await trial.client.jobs.retry({ ids: [jobId] }), 1);
      }
      assertFields(await stepOf(trial, id, { undo: "done" }), { state: "cancelled" });
      assert.deepEqual([tries, await undosLeft(trial)], [3, []]);
      if (!trial.subject.advance) return void trial.unchecked.add("that it is then deleted (needs advance)");
      await trial.advance(86_400_000);
      await trial.until("the pipeline is deleted", async () => {
        await trial.backend.prune();
        return (await trial.client.pipelines.get(id)) === null;
      });
    },
  },
  {
    promise: "lost",
    name: "a pipeline halts once its job is undone, and a revive finishes the undo or else starts the job afresh",
    async run(trial) {
      const log: string[] = [];
      const keys = new Set<string>();
      const book = step("book", async (n: number, ctx) => {
        keys.add(ctx.idempotencyKey);
        await ctx.step("charge", () => log.push("charge"), {
          undo() {
            if (log.push("refund") === 2) throw new PermanentError("The bank is closed");
          },
        });
        if (keys.size === 1) throw new PermanentError("Sold out");
        return n;
      });
      const pipeline = definePipeline("trip").start(book).chain(double);
      await trial.worker({ pipelines: [pipeline] });
      const { id, reason } = await run(trial, pipeline, 3);
      assert.match(reason ?? "", /The bank is closed.*Sold out/);
      await trial.client.pipelines.revive(id);
      assert.match((await ended(trial, id)).reason ?? "", /failed: Sold out$/);
      assert.deepEqual(log, ["charge", "refund", "refund"]);
      await trial.client.pipelines.revive(id);
      assert.equal(outputOf(await ended(trial, id)), 6);
      assert.deepEqual([log, keys.size], [["charge", "refund", "refund", "charge"], 2]);
    },
  },
  {
    promise: "lost",
    name: "a run never looks complete while its failed step is being retried by hand",
    needs: ["manyWriters"],
    async run(trial) {
      const book = step("book", async (n: number, ctx) => {
        await ctx.step("charge", () => n, { undo: () => Promise.reject(new PermanentError("The bank is closed")) });
        throw new PermanentError("Sold out");
      });
      const pipeline = definePipeline("trip").start(book);
      await trial.worker({ pipelines: [pipeline] });
      const { id } = await run(trial, pipeline, 3);
      let retries = 0;
      async function retry() {
        for (; retries < 60; retries++)
          await trial.until("the step is retried", () => trial.client.jobs.retry({ pipelineId: id }));
      }
      async function look({ backend }: { backend: Backend }) {
        while (retries < 60) {
          const idle = await backend.admit((store) => store.pipelines.idle([id]));
          assert.notEqual(idle?.[0]?.failed, false);
          await setImmediate();
        }
      }
      await Promise.all([retry(), look(trial.connect())]);
    },
  },
  {
    promise: "lost",
    name: "a pipeline's cancel reaches every job, however many are unwinding",
    async run(trial) {
      const width = 1010;
      const book = waitsToBeUndone(() => {});
      const pipeline = definePipeline("wide").start(upTo).expand(book).collapse(collect);
      const worker = await trial.worker({ pipelines: [pipeline], concurrency: 200 });
      const id = await start(trial, pipeline, width);
      const sleeping = () => trial.client.jobs.count({ pipelineId: id, name: "book", state: "scheduled", due: false });
      await trial.until("all sleep", async () => (await sleeping()) === width);
      await worker.stop();
      await trial.client.pipelines.cancel(id);
      await trial.until("none sleeps", async () => {
        await trial.admit();
        return (await sleeping()) === 0;
      });
    },
  },
];
