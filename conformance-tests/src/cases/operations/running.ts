import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { flow, start, untilWaiting } from "../steps/support.js";
import { aborted, add, claimOne, failure, hour, job, latch, stored, untilState } from "../tools.js";
import { committed, statesOf } from "./support.js";

function booking(done: string[]) {
  return flow(async (_, ctx) => {
    await ctx.step("book", () => void done.push("book"), { undo: () => void done.push("undo") });
    await ctx.sleep("rest", hour);
  });
}

export const runningCases: Case[] = [
  {
    promise: "lost",
    name: "a cancel in a transaction aborts a running job once it commits, and other actions leave that job alone",
    tags: ["driver"],
    needs: ["begin"],
    async run(t) {
      const { jobs } = t.client;
      const id = await add(t);
      const filter = { ids: [id] };
      const began = latch(t);
      const reasons: string[] = [];
      const waiting = job.withHandler(async (_, { signal }) => {
        began.open();
        reasons.push(await aborted(signal));
        throw signal.reason;
      });
      await t.worker({ jobs: [waiting] });
      await began.opened;
      const { tx, rollback } = await t.begin();
      for (const action of ["hold", "destroy", "runNow"] as const) assert.equal(await jobs[action](filter, { tx }), 0);
      await assert.rejects(jobs.update(id, { priority: 1 }, { tx }), { code: "conflict", message: /is running/ });
      assert.equal(await jobs.cancel({ ...filter, state: "ready" }, { tx }), 0);
      assert.equal(await jobs.cancel(filter, { tx }), 1);
      await rollback();
      await t.admit();
      assert.deepEqual([(await stored(t, id)).cancelling, reasons], [false, []]);
      assert.equal(await committed(t, (tx) => jobs.cancel(filter, { tx })), 1);
      await untilState(t, id, "cancelled");
      assert.deepEqual(reasons, ["cancelled"]);
    },
  },
  {
    promise: "transactions",
    name: "a running job can end while a transaction that cancels it is open, and is cancelled if it would run again",
    needs: ["begin", "manyWriters"],
    async run(t) {
      const ids = [await add(t), await add(t)];
      const [completing, failing] = [await claimOne(t), await claimOne(t)];
      await committed(t, async (tx) => {
        assert.equal(await t.client.jobs.cancel({ ids }, { tx }), 2);
        assert.deepEqual(await t.complete([completing]), [true]);
        const { id, token } = failing;
        assert.deepEqual(await t.settle([{ id, token, kind: "retry", delay: hour, error: failure }]), [true]);
      });
      // A request that finds its job locked is kept.
      const { tx, rollback } = await t.begin();
      await t.client.jobs.hold({ ids }, { tx });
      await t.admit();
      await rollback();
      await t.admit();
      assert.deepEqual(await statesOf(t, ids), ["gone", "cancelled"]);
      await t.assertNoKeyRows("A request is left");
    },
  },
  {
    promise: "lost",
    name: "a cancel in a transaction spares a job that has since failed and been retried",
    needs: ["begin", "manyWriters"],
    async run(t) {
      const filter = { ids: [await add(t)] };
      const { id, token } = await claimOne(t);
      await committed(t, async (tx) => {
        assert.equal(await t.client.jobs.cancel(filter, { tx }), 1);
        await t.settle([{ id, token, kind: "fail", error: failure }]);
        assert.equal(await t.client.jobs.retry(filter), 1);
      });
      await t.admit();
      assert.deepEqual(await statesOf(t, filter.ids), ["ready"]);
    },
  },
  {
    promise: "lost",
    name: "a cancel in a transaction runs a step's undo, after which only a fresh retry takes the job",
    needs: ["begin"],
    async run(t) {
      const done: string[] = [];
      const id = await start(t, booking(done));
      const filter = { ids: [id] };
      await t.worker({ jobs: [booking(done)] });
      await untilWaiting(t, id, "sleep");
      assert.equal(await committed(t, (tx) => t.client.jobs.cancel(filter, { tx })), 1);
      await untilState(t, id, "cancelled");
      assert.deepEqual(done, ["book", "undo"]);
      await committed(t, async (tx) => {
        assert.equal(await t.client.jobs.retry(filter, { tx }), 0);
        assert.equal(await t.client.jobs.retry(filter, { tx, fresh: true }), 1);
      });
      await untilWaiting(t, id, "sleep");
      assert.deepEqual(done, ["book", "undo", "book"]);
    },
  },
  {
    promise: "lost",
    name: "a forced cancel in a transaction runs no undo, whether the job is waiting or running",
    needs: ["begin"],
    async run(t) {
      const undone: string[] = [];
      const booked = latch(t);
      const stuck = flow(async (sleeps: boolean, ctx) => {
        await ctx.step("book", () => ctx.id, { undo: (id) => void undone.push(id) });
        if (sleeps) return ctx.sleep("rest", hour);
        await ctx.step("work", async () => {
          booked.open();
          throw new Error(await aborted(ctx.signal));
        });
      });
      const ids = [await start(t, stuck, true), await start(t, stuck, false)];
      await t.worker({ jobs: [stuck] });
      await Promise.all([untilWaiting(t, ids[0] as string, "sleep"), booked.opened]);
      assert.equal(await committed(t, (tx) => t.client.jobs.cancel({ ids }, { tx, force: true })), 2);
      for (const id of ids) await untilState(t, id, "cancelled");
      assert.deepEqual(undone, []);
    },
  },
];
