import assert from "node:assert/strict";
import { type JobContext, StepError, UnwindingError } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { assertFields, hour, range } from "../tools.js";
import { drained, flow, Ledger, start } from "./support.js";

/** Charges, runs the rest until it waits, and cancels it. Gives what was done from the cancel to the refund. */
async function afterCancel(t: Trial, rest: (ctx: JobContext, ledger: Ledger) => Promise<unknown>): Promise<string[]> {
  const ledger = new Ledger();
  const job = flow(async (_, ctx) => {
    await ledger.undoable(ctx, "charge");
    await rest(ctx, ledger);
  });
  const id = await start(t, job);
  await drained(t, id, job);
  ledger.take();
  await t.client.jobs.cancel({ ids: [id] });
  assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
  assert.equal(ledger.lines.pop(), "undo charge");
  return ledger.lines;
}

const unserved = flow(async () => {}, { name: "no worker has it" });

export const swallowingCases: Case[] = [
  {
    promise: "lost",
    name: "a fallback for a StepError is not taken for a cancel, but is for a child that was cancelled alone",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ctx.call("card", unserved).catch((error) => {
          assert.notEqual(error instanceof StepError, error instanceof UnwindingError);
          if (error instanceof StepError) return ledger.step(ctx, "invoice");
          ledger.note(`${error.name} ${error.code} in ${error.step}`);
          throw error;
        });
      });
      const [parent, other] = [await start(t, job), await start(t, job)];
      await drained(t, parent, job);
      await t.client.jobs.cancel({ ids: [parent] });
      assertFields(await drained(t, parent, job), { state: "cancelled" });
      await t.client.jobs.cancel({ parentId: other });
      assertFields(await drained(t, other, job), { state: "completed" });
      assert.deepEqual(ledger.lines, ["UnwindingError cancelled in card", "invoice"]);
    },
  },
  {
    promise: "lost",
    name: "a loop that swallows a cancel does not go round again",
    async run(t) {
      const lines = await afterCancel(t, async (ctx, ledger) => {
        for (const i of range(5)) {
          const send = () => assert.ok(ledger.note(`send ${i}`) && i !== 2);
          await ctx.step(`send ${i}`, send, { backoff: "1h" }).catch(() => ledger.step(ctx, `skip ${i}`));
        }
      });
      assert.deepEqual(lines, ["skip 2"]);
    },
  },
  {
    promise: "lost",
    name: "a cleanup may loop, and use a helper or a finally that the job has used before",
    async run(t) {
      const lines = await afterCancel(t, async (ctx, ledger) => {
        const pause = async (name: string, length: number) => void (await ctx.sleep(name, length));
        for (const i of range(3))
          try {
            await pause(`pause ${i}`, i * hour);
          } finally {
            await pause(`cool ${i}`, 0);
            for (const part of "ab") await ledger.step(ctx, `release ${i}${part}`);
          }
      });
      assert.deepEqual(lines, ["release 1a", "release 1b"]);
    },
  },
  {
    promise: "lost",
    name: "a handler that has swallowed a cancel is told again at a long wait, and is undone",
    async run(t) {
      const waits: ((ctx: JobContext) => Promise<unknown>)[] = [
        (ctx) => ctx.waitForEvent("delivered"),
        (ctx) => ctx.waitForEvent("delivered", { timeout: "2h" }),
        (ctx) => ctx.sleep("due", new Date("2100-01-01")),
      ];
      for (const wait of waits) {
        const lines = await afterCancel(t, async (ctx, ledger) => {
          await ctx.call("mail", unserved).catch(() => {});
          await wait(ctx).finally(() => ledger.step(ctx, "finally"));
          await ledger.step(ctx, "ship");
        });
        assert.deepEqual(lines, ["finally"]);
      }
    },
  },
  {
    promise: "lost",
    name: "the short waits of a cleanup keep the undos waiting for an hour in all",
    needs: ["advance"],
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "charge");
        await ctx.waitForEvent("never").catch(() => {});
        for (let i = 0; ; i++) await ctx.sleep(`pause ${i}`, "25m").then(() => ledger.step(ctx, `poll ${i}`));
      });
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      for (const _ of range(2)) {
        assertFields(await drained(t, id, job), { unwinding: "cancelled" });
        await t.advance(hour / 2);
      }
      assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["charge", "poll 0", "poll 1", "undo charge"]);
    },
  },
  {
    promise: "same",
    name: "a cancelled job whose finally has taken a step is cancelled again by a retry by hand, and does not fail",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => ctx.waitForEvent("never").finally(() => ledger.step(ctx, "release")));
      const filter = { ids: [await start(t, job)] as [string] };
      await drained(t, filter.ids[0], job);
      for (const action of ["cancel", "retry"] as const) {
        await t.client.jobs[action](filter);
        assertFields(await drained(t, filter.ids[0], job), { state: "cancelled", errors: [] });
      }
      assert.deepEqual(ledger.lines, ["release"]);
    },
  },
];
