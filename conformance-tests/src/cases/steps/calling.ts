import assert from "node:assert/strict";
import { type AnyJob, defineJob, PermanentError, type StepError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, assertFields, idsOf, newJob, range, untilState } from "../tools.js";
import { assertSwept, flow, start, Tally, timeline, untilWaiting } from "./support.js";

/** No worker runs it. */
const idle = defineJob({ name: "idle" });

export const callingCases: Case[] = [
  {
    promise: "lost",
    name: "calls give their children's results, with one worker slot, and from a batch handler too",
    async run(t) {
      const tally = new Tally();
      const single = defineJob({
        name: "single",
        strand: "strand",
        run: (n: number) => ({ n, at: new Date(tally.note(`${n}`)) }),
      });
      const batched = defineJob<number>({
        name: "batched",
        batch: { size: 10 },
        runBatch: (items) => items.map((item) => item.complete(-item.payload)),
      });
      const job = flow(async (_, ctx) => [
        await Promise.all(range(12).map((n) => ctx.call(`single ${n}`, single, n))),
        await ctx.call("batched", batched, 7),
      ]);
      const id = await start(t, job);
      await t.worker({ jobs: [job, single, batched], concurrency: 1 });
      assert.deepEqual((await untilState(t, id, "completed")).result, [
        range(12).map((n) => ({ n, at: new Date(1) })),
        -7,
      ]);
      assert.deepEqual(Object.keys(tally.counts), range(12).map(String));
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a call throws its child's final failure, whatever ended the child",
    async run(t) {
      const broken = defineJob({ name: "broken", maxAttempts: 2, backoff: 0, run: () => assert.fail("It broke") });
      const job = flow(async (_, ctx) => {
        const calls = [
          ctx.call("fails", broken),
          ctx.call("expires", idle, undefined, { expiresAt: new Date(1) }),
          ctx.call("cancelled", idle, undefined, { tag: "cancel" }),
          ctx.call("destroyed", idle, undefined, { tag: "destroy" }),
        ];
        return Promise.all(calls.map((call) => call.catch(({ step, code }: StepError) => `${step}: ${code}`)));
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job, broken] });
      await t.until("all are called", async () => (await timeline(t, id)).length === 4);
      assertFields((await t.client.jobs.list({ tag: "cancel" }))[0], { parentId: id });
      await t.client.jobs.cancel({ tag: "cancel" });
      await t.client.jobs.destroy({ tag: "destroy" });
      const { result } = await untilState(t, id, "completed");
      assert.deepEqual(result, [
        "fails: ERR_ASSERTION",
        "expires: expired",
        "cancelled: cancelled",
        "destroyed: cancelled",
      ]);
      assert.equal(
        await t.client.jobs.retry({ name: "broken" }),
        1,
        "Once its caller has completed, a child is a job like any other",
      );
    },
  },
  {
    promise: "lost",
    name: "cancelling or destroying a job cancels its children and theirs, running or not",
    async run(t) {
      const signals: string[] = [];
      const running = defineJob({
        name: "running",
        run: async (_, ctx) => void signals.push(await aborted(ctx.signal)),
      });
      const middle = flow(async (_, ctx) => Promise.all([ctx.call("running", running), ctx.call("idle", idle)]), {
        name: "middle",
      });
      const job = flow(async (width: number, ctx) =>
        Promise.all([ctx.call("middle", middle), ...range(width).map((i) => ctx.call(`${i}`, idle))]),
      );
      await t.worker({ jobs: [job, middle, running] });
      for (const [action, width] of [
        ["cancel", 1100],
        ["destroy", 1],
      ] as const) {
        const id = await start(t, job, width);
        await untilWaiting(t, id, "child");
        await t.until("the grandchild runs", () => t.client.jobs.count({ name: "running", state: "running" }));
        assert.equal(await t.client.jobs[action]({ ids: [id] }), 1);
        const total = width + (action === "cancel" ? 4 : 3);
        await t.until("all are cancelled", async () => (await t.client.jobs.count({ state: "cancelled" })) === total);
        await t.client.jobs.destroy({ all: true });
      }
      assert.deepEqual(signals, ["cancelled", "cancelled"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "retrying a job and its failed child together runs the child once more, after the child's own steps",
    async run(t) {
      const tally = new Tally();
      const child = flow(
        async (_, ctx) => {
          await ctx.step("charge", () => tally.note("charge"));
          return ctx.step("ship", () =>
            tally.note("ship") === 1 ? Promise.reject(new PermanentError("No van")) : "shipped",
          );
        },
        { name: "child" },
      );
      const job = flow(async (_, ctx) => ctx.call("order", child));
      const id = await start(t, job);
      await t.worker({ jobs: [job, child] });
      assertFields((await untilState(t, id, "failed")).errors[0], { message: "No van", step: "order" });
      assert.equal(await t.client.jobs.retry({ state: "failed" }), 1);
      assert.equal((await untilState(t, id, "completed")).result, "shipped");
      assert.deepEqual([tally.counts, await t.client.jobs.count()], [{ charge: 1, ship: 2 }, 2]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job that is cancelled and retried before any worker has looked still gets its child's result",
    async run(t) {
      const child = flow(async (_, ctx) => ctx.waitForEvent("go"), { name: "child" });
      const job = flow(async (_, ctx) => ctx.call("child", child));
      const id = await start(t, job);
      await t.client.drain({ jobs: [job, child] });
      await t.client.jobs.cancel({ ids: [id] }, { force: true });
      await t.client.jobs.retry({ ids: [id] });
      await t.client.drain({ jobs: [job, child] });
      await t.client.events.emit("go", 1);
      await t.worker({ jobs: [job, child] });
      assert.deepEqual((await untilState(t, id, "completed")).result, { payload: 1 });
      assert.equal(await t.client.jobs.count({ name: "child" }), 1);
    },
  },
  {
    promise: "keys",
    name: "a call is refused if any job above it holds its strand, or if calls nest without end",
    async run(t) {
      const job: AnyJob = flow(async (depth: number, ctx) =>
        ctx.call("deeper", job, depth + 1, depth === 3 ? { strand: "top" } : {}),
      );
      await t.worker({ jobs: [job] });
      const onStrand = await untilState(t, await start(t, job, 0, { strand: "top" }), "failed");
      assert.match(onStrand.errors[0]?.message ?? "", /"top" is held by a job that would wait for this child/);
      const caller = { id: "0", event: "gone", depth: 98, strands: [] };
      const [deep] = idsOf(await t.backend.create([newJob({ payload: "4", settings: { caller } })]));
      const endless = await untilState(t, deep as string, "failed");
      assert.match(endless.errors[0]?.message ?? "", /nested deeper than the limit of 100/);
    },
  },
  {
    promise: "transactions",
    name: "a child's result reaches its caller when ctx.completeIn commits, and its open transaction stalls no one",
    needs: ["begin", "settleIn", "manyWriters"],
    async run(t) {
      const opened: Awaited<ReturnType<typeof t.begin>>[] = [];
      const child = flow(
        async (n: number, ctx) => {
          const open = await t.begin();
          await ctx.completeIn(open.tx, n);
          opened[n] = open;
        },
        { name: "child" },
      );
      const job = flow(async (n: number, ctx) => ctx.call("child", child, n));
      const ids = [await start(t, job, 0), await start(t, job, 1)] as const;
      await t.worker({ jobs: [job, child] });
      const [first, second] = await t.until("both are open", () => opened[0] && opened[1] && opened);
      await untilWaiting(t, ids[0], "child");
      await t.client.jobs.destroy({ ids: [ids[0]] });
      await second?.commit();
      assert.equal((await untilState(t, ids[1], "completed")).result, 1);
      await first?.commit();
      await assertSwept(t);
    },
  },
];
