import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { assertFields, claimOne, range, stored } from "../tools.js";
import { assertSwept, drained, flow, Ledger, refuse, start, timeline } from "./support.js";

export const continuingCases: Case[] = [
  {
    promise: "keys",
    name: "continueAs keeps a job's id and strand, renews its idempotency key, and deletes its steps, few or many",
    async run(t) {
      const ledger = new Ledger();
      const keys = new Set<string>();
      const job = flow(
        async (round: number | "next", ctx): Promise<unknown> => {
          if (round === "next") return ledger.note("next");
          keys.add(ctx.idempotencyKey);
          await ctx.step("bill", () => ledger.note(`bill ${round}`));
          await Promise.all(range(round === 1 ? 60 : 0).map((i) => ctx.step(`filler ${i}`, () => i)));
          await ctx.sleep("month", "30d");
          return round < 2 ? ctx.continueAs(round + 1) : "ended";
        },
        { strand: "one" },
      );
      const id = await start(t, job, 0);
      await start(t, job, "next");
      await drained(t, id, job);
      for (const round of [1, 2]) {
        const former = (await stored(t, id)).settings.journal?.name as string;
        await t.client.jobs.runNow({ ids: [id] });
        assertFields(await drained(t, id, job), { payload: round, suspendedOn: "sleep", strand: "one" });
        assert.deepEqual(await t.backend.steps.read(former), []);
      }
      assert.deepEqual(await timeline(t, id), ["bill: completed", "month: waiting"]);
      await t.client.jobs.runNow({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "completed", result: "ended", errors: [] });
      assert.deepEqual([ledger.lines, keys.size], [["bill 0", "bill 1", "bill 2", "next"], 3]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "only the steps since the last continueAs are undone, and a caller gets the end of the last round",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(
        async ({ round, fails }: { round: number; fails: boolean }, ctx): Promise<unknown> => {
          await ledger.undoable(ctx, `bill ${round}`);
          if (round < 2) return ctx.continueAs({ round: round + 1, fails });
          return fails ? refuse("Declined") : round;
        },
        { name: "child" },
      );
      const job = flow(async (fails: boolean, ctx) =>
        ctx.call("child", child, { round: 0, fails }).catch(({ message }) => message),
      );
      assertFields(await drained(t, await start(t, job, false), job, child), { result: 2 });
      assert.deepEqual(ledger.take(), ["bill 0", "bill 1", "bill 2"]);
      assertFields(await drained(t, await start(t, job, true), job, child), { result: "Declined" });
      assert.deepEqual(ledger.take(), ["bill 0", "bill 1", "bill 2", "undo bill 2"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job cannot escape a cancel by continueAs, and one whose new payload is refused is undone",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (how: unknown, ctx): Promise<unknown> => {
        await ledger.undoable(ctx, `bill ${how}`);
        if (how === "bad") return ctx.continueAs(new Map());
        await ctx.sleep("month", "30d").catch(() => {});
        return ctx.continueAs("again");
      });
      const id = await start(t, job, "once");
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled", payload: "once" });
      const { errors } = await drained(t, await start(t, job, "bad"), job);
      assert.match(errors.at(-1)?.message ?? "", /^ctx.continueAs was refused.*Map/);
      assert.deepEqual(ledger.lines, ["bill once", "undo bill once", "bill bad", "undo bill bad"]);
    },
  },
  {
    promise: "lost",
    name: "a cancel that the worker has not heard of when it continues a job still undoes that job's steps",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => ledger.undoable(ctx, "charge").then(() => ctx.sleep("wait", "1d")));
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.runNow({ ids: [id] });
      const { token } = await claimOne(t);
      await t.client.jobs.cancel({ ids: [id] });
      await t.settle([{ id, token, kind: "continue", payload: "" }]);
      assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["charge", "undo charge"]);
    },
  },
];
