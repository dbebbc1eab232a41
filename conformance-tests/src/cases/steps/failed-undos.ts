import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { assertFields, hour, untilState } from "../tools.js";
import { assertSwept, crash, drained, flow, hang, Ledger, refuse, start, timeline } from "./support.js";

export const failedUndoCases: Case[] = [
  {
    promise: "lost",
    name: "an undo that fails for good stops no other, and a retry by hand runs that undo and nothing else",
    async run(t) {
      const ledger = new Ledger();
      let gatewayIsUp = false;
      const job = flow(async (fails: boolean, ctx) => {
        await ledger.undoable(ctx, "reserve");
        const undo = () => assert.ok(ledger.undo("charge") && gatewayIsUp, "Gateway down");
        await ctx.step("charge", () => 1, { undo, maxAttempts: 2 });
        await ledger.undoable(ctx, "label");
        await (fails ? ctx.step("ship", () => ledger.note("ship") > 1 || refuse("No van")) : ctx.sleep("wait", "1h"));
      });
      for (const fails of [true, false]) {
        gatewayIsUp = false;
        const id = await start(t, job, fails);
        await drained(t, id, job);
        await t.client.jobs.cancel({ ids: [id] });
        const { state, undo, errors } = await drained(t, id, job);
        assert.deepEqual([state, undo], ["failed", "unfinished"]);
        assertFields(errors.at(-1), { code: "undo_failed", step: "charge" });
        assert.match(errors.at(-1)?.message ?? "", fails ? /Gateway down.*No van/ : /Gateway down.*cancelled/);
        assert.deepEqual(ledger.take().slice(-4), ["undo label", "undo charge", "undo charge", "undo reserve"]);

        assert.equal(await t.client.jobs.retry({ ids: [id] }), 1);
        assertFields(await drained(t, id, job), { state: "failed", undo: "unfinished" });
        assert.deepEqual(ledger.take(), ["undo charge", "undo charge"]);
        gatewayIsUp = true;
        assert.equal(await t.client.jobs.retry({ ids: [id] }), 1);
        assertFields(await drained(t, id, job), { state: fails ? "failed" : "cancelled", undo: "done" });
        assert.deepEqual(ledger.take(), ["undo charge"]);
        assert.equal(await t.client.jobs.retry({ ids: [id] }), 0);
      }
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job with an undo left is kept past keepFailed, and one that was undone is not",
    needs: ["advance"],
    async run(t) {
      const job = flow(
        async (undoFails: boolean, ctx) => {
          await ctx.step("charge", () => 1, { undo: () => undoFails && refuse() });
          refuse();
        },
        { keepFailed: "1h" },
      );
      const id = await start(t, job, true);
      await drained(t, await start(t, job, false), job);
      await t.advance(2 * hour);
      await t.backend.prune();
      assert.deepEqual(await t.client.jobs.ids({ all: true }), [id]);
    },
  },
  {
    promise: "lost",
    name: "an undo that uses up its crashes fails alone, and the earlier steps are still undone",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(
        async (_, ctx) => {
          await ledger.undoable(ctx, "reserve");
          await ctx.step("charge", () => 1, { undo: () => ledger.undo("charge") && hang() });
          refuse();
        },
        { maxCrashes: 2 },
      );
      const id = await start(t, job);
      for (const lines of [2, 3]) {
        await t.worker({ jobs: [job], concurrency: 1, prefetch: 0, abortGrace: 20 });
        await t.until("the undo has begun", () => ledger.lines.length === lines);
        await crash(t, id);
      }
      await t.worker({ jobs: [job] });
      assertFields(await untilState(t, id, "failed"), { undo: "unfinished" });
      assert.deepEqual(ledger.lines, ["reserve", "undo charge", "undo charge", "undo reserve"]);
    },
  },
  {
    promise: "lost",
    name: "once an undo has begun, a job that is ended by force and retried by hand never goes forward",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ctx.step("charge", () => 1, { undo: () => assert.ok(ledger.undo("charge") > 1), backoff: "1h" });
        await ctx.step("ship", () => ledger.note("ship") > 1 || refuse());
      });
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { state: "scheduled", unwinding: "failed" });
      assert.deepEqual(await timeline(t, id), ["charge: completed", "ship: failed", "undo charge: retrying"]);
      await t.client.jobs.cancel({ ids: [id] }, { force: true });
      assertFields(await t.client.jobs.get(id), { state: "cancelled", undo: "unfinished" });
      await t.client.jobs.retry({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "failed", undo: "done" });
      assert.deepEqual(ledger.lines, ["ship", "undo charge", "undo charge"]);
    },
  },
  {
    promise: "lost",
    name: "a job that was undone is retried only afresh, and then has a new idempotency key",
    async run(t) {
      const ledger = new Ledger();
      const keys = new Set<string>();
      const job = flow(async (_, ctx) => {
        keys.add(ctx.idempotencyKey);
        await ledger.undoable(ctx, "charge");
        await ctx.step("ship", () => ledger.note("ship") > 1 || refuse());
      });
      const id = await start(t, job);
      await drained(t, id, job);
      assert.deepEqual([await t.client.jobs.retry({ ids: [id] }), keys.size], [0, 1]);
      assert.equal(await t.client.jobs.retry({ ids: [id] }, { fresh: true }), 1);
      assertFields(await drained(t, id, job), { state: "completed", undo: null });
      assert.deepEqual([ledger.lines, keys.size], [["charge", "ship", "undo charge", "charge", "ship"], 2]);
      assert.deepEqual(await timeline(t, id), ["charge: completed", "ship: completed"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "an undo that takes a step fails with an error that says so, and the others still run",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "reserve");
        await ctx.step("charge", () => 1, { undo: () => ledger.step(ctx, "refund") });
        refuse();
      });
      const { errors, undo } = await drained(t, await start(t, job), job);
      assert.match(errors.at(-1)?.message ?? "", /"refund" was begun inside the undo of step "charge"/);
      assert.deepEqual([undo, ledger.lines], ["unfinished", ["reserve", "undo reserve"]]);
    },
  },
  {
    promise: "same",
    name: "a job's payload cannot be changed while its undos may need it",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_: string, ctx) => ledger.undoable(ctx, "debit").then(() => ctx.sleep("wait", "1d")));
      const id = await start(t, job, "one account");
      await drained(t, id, job);
      await assert.rejects(t.client.jobs.update(id, { payload: "another" }), /has steps to undo/);
      await t.client.jobs.update(id, { priority: 1 });
      await t.client.jobs.cancel({ ids: [id] });
      await drained(t, id, job);
      await t.client.jobs.update(id, { payload: "another" });
    },
  },
];
