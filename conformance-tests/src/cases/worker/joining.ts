import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import { defineJob, definePipeline, type JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, fill, job, latch, untilState } from "../tools.js";

const receipt = defineJob({ name: "receipt" });
const validate = (value: unknown) => sleep(20, { value });
const slowReceipt = defineJob({ name: "receipt", schema: { "~standard": { version: 1, vendor: "suite", validate } } });
const mailing = definePipeline("mailing").start(receipt);

const receipts = async (t: Trial) =>
  (await t.client.jobs.list({ name: "receipt" })).map(({ payload }) => payload).sort();

const transactions: Record<string, (ctx: JobContext, work: () => unknown) => Promise<unknown>> = {
  "ctx.transaction": (ctx, work) => ctx.transaction(work),
  "a step's transaction": (ctx, work) => ctx.step("credit", work, { transaction: true }),
};

export const joiningCases: Case[] = [
  ...Object.entries(transactions).map(
    ([where, transact]): Case => ({
      promise: "lost",
      name: `enqueues, starts and emits without tx join ${where}, awaited or not`,
      tags: ["driver"],
      needs: ["transact"],
      async run(t) {
        const id = await add(t, { backoff: 0, keepCompleted: true });
        const client = t.connect();
        const crediting = job.withHandler((_, ctx) => {
          const { attempt } = ctx;
          return transact(ctx, async () => {
            await ctx.client.enqueue(receipt, `one ${attempt}`);
            await client.enqueueMany([{ job: receipt, payload: `many ${attempt}` }]);
            await client.pipelines.start(mailing, `start ${attempt}`);
            await client.events.emit("credited", attempt);
            void client.enqueue(slowReceipt, `slow ${attempt}`, { tx: undefined });
            if (attempt === 1) throw new Error("Rolled back");
          });
        });
        await t.worker({ jobs: [crediting] }, client);
        await untilState(t, id, "completed");
        assert.deepEqual(await receipts(t), ["many 2", "one 2", "slow 2", "start 2"]);
        assert.equal((await t.client.events.get("credited"))?.payload, 2);
      },
    }),
  ),
  {
    promise: "lost",
    name: "an enqueue with tx: false, and one from outside the handler, survive the rollback of ctx.transaction",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { maxAttempts: 1 });
      const client = t.connect();
      const [inside, goOn] = [latch(t), latch(t)];
      const enqueues: Promise<unknown>[] = [];
      const failing = async () => {
        enqueues.push(client.enqueue(receipt, "opted out", { tx: false }));
        inside.open();
        await goOn.opened;
        throw new Error("Rolled back");
      };
      await t.worker({ jobs: [job.withHandler((_, ctx) => ctx.transaction(failing))] }, client);
      await inside.opened;
      enqueues.push(client.enqueue(receipt, "outside"));
      goOn.open();
      await Promise.all([...enqueues, untilState(t, id, "failed")]);
      assert.deepEqual(await receipts(t), ["opted out", "outside"]);
    },
  },
  {
    promise: "lost",
    name: "a branch that goes on after its sibling has rolled ctx.transaction back enqueues nothing, unless it opts out",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { maxAttempts: 1 });
      const goOn = latch(t);
      let late: Promise<unknown> | undefined;
      const branching = job.withHandler((_, ctx) =>
        ctx.transaction(() => {
          late = goOn.opened.then(async () => {
            await assert.rejects(ctx.client.enqueue(receipt, "stray"), /has been rolled back/);
            await ctx.client.enqueue(receipt, "opted out", { tx: false });
          });
          return Promise.all([late, Promise.reject(new Error("Rolled back"))]);
        }),
      );
      await t.worker({ jobs: [branching] });
      await untilState(t, id, "failed");
      goOn.open();
      await late;
      assert.deepEqual(await receipts(t), ["opted out"]);
    },
  },
  {
    promise: "same",
    name: "a result that cannot be stored rolls ctx.transaction back, and fails the job at once",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { keepCompleted: true, backoff: 0 });
      const work = (ctx: JobContext) => ctx.client.enqueue(receipt, "undone").then(() => new Map());
      await t.worker({ jobs: [job.withHandler((_, ctx) => ctx.transaction(() => work(ctx)))] });
      assert.equal((await untilState(t, id, "failed")).attempts, 1);
      assert.deepEqual(await receipts(t), []);
    },
  },
  {
    promise: "lost",
    name: "work that outlives ctx.transaction enqueues on its own, and joins no later transaction",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const [, second = ""] = await fill(t, 2, { maxAttempts: 1 });
      const later = latch(t);
      let leftBehind: Promise<unknown> | undefined;
      const handler = job.withHandler((n, ctx) =>
        ctx.transaction(async () => {
          leftBehind ??= later.opened.then(() => ctx.client.enqueue(receipt, "late"));
          if (n === 0) return;
          later.open();
          await sleep(5);
          throw new Error("Rolled back");
        }),
      );
      await t.worker({ jobs: [handler], concurrency: 1 });
      await untilState(t, second, "failed");
      await leftBehind;
      assert.deepEqual(await receipts(t), ["late"]);
    },
  },
  {
    promise: "stale",
    name: "an abandoned callback's enqueue is refused, since its transaction was rolled back",
    needs: ["transact"],
    async run(t) {
      const id = await add(t, { maxAttempts: 1 });
      const [inside, goOn] = [latch(t), latch(t)];
      let enqueue: Promise<unknown> | undefined;
      const handler = job.withHandler((_, ctx) =>
        ctx.transaction(() => {
          inside.open();
          enqueue = goOn.opened.then(() => ctx.client.enqueue(receipt, "late"));
          return enqueue;
        }),
      );
      const worker = await t.worker({ jobs: [handler] });
      await inside.opened;
      await worker.stop({ grace: 0 });
      await untilState(t, id, "ready");
      goOn.open();
      await assert.rejects(enqueue as Promise<unknown>);
      assert.deepEqual(await receipts(t), []);
    },
  },
];
