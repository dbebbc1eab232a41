import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { aborted, assertFields, latch, untilState } from "../tools.js";
import { assertSwept, drained, flow, Ledger, refuse, start, untilWaiting } from "./support.js";

export const childUndoCases: Case[] = [
  {
    promise: "lost",
    name: "when one child fails, another that is backing off is cancelled before the parent's undo, and never runs again",
    async run(t) {
      const ledger = new Ledger();
      const ship = flow(async () => assert.fail(`${ledger.note("ship")}`), { name: "ship", backoff: "1h" });
      const check = flow(async (_, ctx) => ctx.waitForEvent("fraud").then(() => refuse()), { name: "check" });
      const job = flow(async (_, ctx) => {
        const undo = async () =>
          ledger.note(`refund, with ship ${(await ctx.client.jobs.list({ name: "ship" }))[0]?.state}`);
        await ctx.step("charge", () => 1, { undo });
        await Promise.all([ctx.call("ship", ship), ctx.call("check", check)]);
      });
      const id = await start(t, job);
      await drained(t, id, job, ship, check);
      await t.client.events.emit("fraud");
      assertFields(await drained(t, id, job, ship, check), { state: "failed", undo: "done" });
      assert.equal(await t.client.jobs.retry({ all: true }), 0);
      assert.deepEqual(ledger.lines, ["ship", "refund, with ship cancelled"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job's cleanup and undos wait until its children and theirs have ended and undone their own steps",
    async run(t) {
      const ledger = new Ledger();
      const mayEnd = latch(t);
      const leaf = flow(
        async (_, ctx) => {
          ledger.note("leaf");
          ledger.note(await aborted(ctx.signal));
          await mayEnd.opened;
          assert.fail(`${ledger.note("leaf ends")}`);
        },
        { name: "leaf" },
      );
      const middle = flow(async (_, ctx) => ledger.undoable(ctx, "pack").then(() => ctx.call("leaf", leaf)), {
        name: "middle",
      });
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "charge");
        await ctx.call("middle", middle).finally(() => ledger.step(ctx, "finally"));
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job, middle, leaf], abortGrace: "1m" });
      await t.until("the leaf runs", () => ledger.lines.includes("leaf"));
      await t.client.jobs.cancel({ ids: [id] });
      await t.until("the leaf is told", () => ledger.lines.includes("cancelled"));
      await untilWaiting(t, id, "child");
      assert.deepEqual(ledger.take(), ["charge", "pack", "leaf", "cancelled"]);
      mayEnd.open();
      await untilState(t, id, "cancelled");
      assert.deepEqual(ledger.take(), ["leaf ends", "undo pack", "finally", "undo charge"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a call's undo gets the result of a child that completed, even one that its parent had not yet heard of",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async (name: string) => (name === "fails" ? refuse() : name), { name: "child" });
      const idle = flow(async () => "idle", { name: "idle" });
      const options = { undo: ledger.undo };
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "charge");
        await ctx.call("heard", child, "heard", options);
        await ctx.call("fails", child, "fails", options).catch(() => {});
        await ctx.waitForEvent("go");
        await Promise.all([ctx.call("unheard", child, "unheard", options), ctx.call("idle", idle, undefined, options)]);
      });
      const id = await start(t, job);
      await drained(t, id, job, child);
      await t.client.events.emit("go");
      await drained(t, id, job);
      await drained(t, id, child);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["charge", "undo unheard", "undo heard", "undo charge"]);
    },
  },
  {
    promise: "lost",
    name: "a child that was undone starts afresh when its parent is retried by hand",
    async run(t) {
      const ledger = new Ledger();
      const keys = new Set<string>();
      const child = flow(
        async (_, ctx) => {
          keys.add(ctx.idempotencyKey);
          await ledger.undoable(ctx, "charge");
          await ctx.step("ship", () => ledger.note("ship") > 1 || refuse());
        },
        { name: "child" },
      );
      const job = flow(async (_, ctx) => ctx.call("order", child));
      const id = await start(t, job);
      assertFields(await drained(t, id, job, child), { state: "failed", undo: null });
      assert.equal(await t.client.jobs.retry({ all: true }), 1);
      assertFields(await drained(t, id, job, child), { state: "completed" });
      assert.deepEqual([ledger.lines, keys.size], [["charge", "ship", "undo charge", "charge", "ship"], 2]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a child that returns after its parent's cancel is undone, and one that was cancelled alone gives no result",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async (_, ctx) => ledger.note("pays") && aborted(ctx.signal).then(() => "payment"), {
        name: "child",
      });
      const job = flow(async (_, ctx) => {
        await ctx.call("pay", child, undefined, { undo: ledger.undo });
        await ledger.step(ctx, "ship");
      });
      await t.worker({ jobs: [job, child] });
      for (const alone of [false, true]) {
        const id = await start(t, job);
        await t.until("it pays", () => ledger.take().length);
        await t.client.jobs.cancel(alone ? { parentId: id } : { ids: [id] });
        await untilState(t, id, alone ? "failed" : "cancelled");
        assert.deepEqual(ledger.take(), alone ? [] : ["undo payment"]);
      }
    },
  },
  {
    promise: "lost",
    name: "a job with no undo of its own fails only once its children are undone",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async (_, ctx) => ledger.undoable(ctx, "pay").then(() => ctx.sleep("wait", "1d")), {
        name: "child",
      });
      const job = flow(
        async (_, ctx) => Promise.all([ctx.call("pay", child), ctx.waitForEvent("fraud").then(() => refuse())]),
        { onPermanentFailure: () => void ledger.note("hook") },
      );
      const id = await start(t, job);
      await drained(t, id, job, child);
      await t.client.events.emit("fraud");
      assertFields(await drained(t, id, job, child), { state: "failed" });
      assert.deepEqual(ledger.lines, ["pay", "undo pay", "hook"]);
    },
  },
];
