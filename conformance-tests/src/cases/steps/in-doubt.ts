import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, assertFields, latch, range } from "../tools.js";
import { drained, flow, Ledger, refuse, start } from "./support.js";

export const inDoubtCases: Case[] = [
  {
    promise: "lost",
    name: "a step that fails for good after a timeout leaves its undo, and a retry by hand finishes and undoes it",
    async run(t) {
      const ledger = new Ledger();
      for (const last of ["times out", "throws"]) {
        const job = flow(async (_, ctx) => {
          await ledger.undoable(ctx, "reserve");
          const charge = async () => {
            const tries = ledger.note("charge");
            if (tries > 2) return "charge";
            return assert.fail(tries === 2 && last === "throws" ? "Down" : await aborted(ctx.signal));
          };
          await ctx.step("charge", charge, { undo: ledger.undo, timeout: 20, maxAttempts: 2 });
          await ledger.step(ctx, "ship");
        });
        const id = await start(t, job);
        const { errors, ...ended } = await drained(t, id, job);
        assertFields(ended, { state: "failed", undo: "unfinished" });
        assert.equal(errors[0]?.message, 'Step "charge" ran past its timeout of 20 ms');
        assertFields(errors.at(-1), { code: "undo_failed", step: "charge" });
        assert.equal(await t.client.jobs.retry({ ids: [id] }, { fresh: true }), 0);
        assert.equal(await t.client.jobs.retry({ ids: [id] }), 1);
        assertFields(await drained(t, id, job), { state: "failed", undo: "done" });
        assert.deepEqual(ledger.take(), ["reserve", "charge", "charge", "undo reserve", "charge", "undo charge"]);
      }
    },
  },
  {
    promise: "same",
    name: "a step that is refused after a timeout is in no doubt, and has nothing to undo",
    async run(t) {
      const ledger = new Ledger();
      for (const [maxAttempts, undo] of [
        [2, null],
        [1, "unfinished"],
      ] as const) {
        const job = flow(async (_, ctx) => {
          const charge = async () => (ledger.note("charge") > 1 ? refuse() : assert.fail(await aborted(ctx.signal)));
          await ctx.step("charge", charge, { undo: ledger.undo, timeout: 20, maxAttempts });
        });
        const id = await start(t, job);
        assertFields(await drained(t, id, job), { state: "failed", undo });
        if (undo) await t.client.jobs.retry({ ids: [id] });
        assertFields(await drained(t, id, job), { state: "failed", undo: undo && "done" });
        assert.deepEqual(ledger.take(), ["charge", "charge"]);
      }
    },
  },
  {
    promise: "lost",
    name: "if the undo of a result that cannot be stored fails, the job has that undo left",
    async run(t) {
      const ledger = new Ledger();
      const undo = () => assert.ok(ledger.note("undo") > 1);
      const job = flow(async (_, ctx) => ctx.step("charge", () => Symbol() as never, { undo }));
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { state: "failed", undo: "unfinished" });
      assert.equal(t.errors.splice(0).length, 1);
      await t.client.jobs.retry({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "failed", undo: "done" });
      assert.deepEqual(ledger.lines, ["undo", "undo"]);
    },
  },
  {
    promise: "lost",
    name: "one step's timeout uses no try of the step beside it, though they share a signal",
    async run(t) {
      const ledger = new Ledger();
      const charging = latch(t);
      const job = flow(
        async (_, { signal, step }) => {
          const cutShort = async () => assert.fail(await aborted(signal));
          const charge = () => {
            charging.open();
            return ledger.note("charge") > 1 || cutShort();
          };
          await Promise.all([
            step("charge", charge, { undo: ledger.undo }),
            charging.opened.then(() => step("optional", cutShort, { timeout: 20 })).catch(() => {}),
          ]);
        },
        { maxAttempts: 1 },
      );
      assertFields(await drained(t, await start(t, job), job), { state: "completed" });
      assert.deepEqual(ledger.lines, ["charge", "charge"]);
    },
  },
  {
    promise: "lost",
    name: "a job's timeout does not end an unwinding whose undos succeed",
    async run(t) {
      const ledger = new Ledger();
      // It never reads `ctx.signal`, so it counts though it ends late.
      const undo = async (i: number) => ledger.undo(await sleep(i * 1100, i));
      const run = async (_: unknown, ctx: JobContext) => {
        for (const i of range(2)) await ctx.step(`part ${i}`, () => i, { undo });
        await ctx.sleep("wait", "1d");
      };
      const job = flow(run, { maxAttempts: 1 });
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, flow(run, { timeout: 1000 })), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["undo 1", "undo 0"]);
    },
  },
];
