import assert from "node:assert/strict";
import { defineJob, type JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import { aborted, assertFields, eventsOf, latch, untilState } from "../tools.js";
import { assertSwept, codeOf, crash, drained, flow, hang, Ledger, refuse, start, timeline } from "./support.js";

const effect = defineJob({ name: "effect" });

export const undoingCases: Case[] = [
  {
    promise: "lost",
    name: "a job that fails for good undoes each step that succeeded, latest first, and one that completes undoes none",
    async run(t) {
      const ledger = new Ledger();
      const ends: Record<string, (ctx: JobContext) => unknown> = {
        "a step": (ctx) => ctx.step("ship", () => refuse("a step"), { undo: ledger.undo }),
        "a step's last try": (ctx) => ctx.step("ship", () => assert.fail("a step's last try"), { undo: ledger.undo }),
        "the handler": () => refuse("the handler"),
        "the handler's last attempt": () => assert.fail("the handler's last attempt"),
      };
      const job = flow(
        async (how: string, ctx) => {
          await ledger.undoable(ctx, "reserve");
          await ledger.step(ctx, "log");
          await ledger.undoable(ctx, "charge");
          await ends[how]?.(ctx);
        },
        { maxAttempts: 2 },
      );
      for (const how of Object.keys(ends)) {
        const { state, undo, unwinding, errors } = await drained(t, await start(t, job, how), job);
        assert.deepEqual([state, undo, unwinding, errors.at(-1)?.message], ["failed", "done", null, how]);
        assert.deepEqual(ledger.take(), ["reserve", "log", "charge", "undo charge", "undo reserve"]);
      }
      assertFields(await drained(t, await start(t, job, "never"), job), { state: "completed", undo: null });
      assert.deepEqual(ledger.take(), ["reserve", "log", "charge"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "steps that ran side by side are undone in the reverse of the order in which they ended, with their results",
    async run(t) {
      const undone: unknown[] = [];
      const options = { undo: (result: unknown) => undone.push(result) };
      const slowMayEnd = latch(t);
      const job = flow(async (_, ctx) =>
        Promise.all([
          ctx.step("slow", () => slowMayEnd.opened.then(() => ({ at: new Date(1), cents: 5n })), options),
          ctx.step("quick", () => "quick", options).then(() => ctx.step("doomed", () => refuse())),
        ]),
      );
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await t.until("one has failed", async () => (await timeline(t, id)).includes("doomed: failed"));
      assert.deepEqual(undone, []);
      slowMayEnd.open();
      await untilState(t, id, "failed");
      assert.deepEqual(undone, [{ at: new Date(1), cents: 5n }, "quick"]);
    },
  },
  {
    promise: "lost",
    name: "the dead letter, onPermanentFailure and the next job of the strand all wait for the last undo",
    async run(t) {
      const ledger = new Ledger();
      const mayEnd = latch(t);
      const job = flow(
        async (first: boolean, ctx) => {
          if (!first) return ledger.note("next");
          await ctx.step("charge", () => 1, { undo: () => ledger.note("undo") && mayEnd.opened });
          refuse("No stock");
        },
        { strand: "one", deadLetter: effect, onPermanentFailure: (error) => ledger.note((error as Error).message) },
      );
      const worker = await t.worker({ jobs: [job] });
      const [unwinding, failed] = [eventsOf(worker, "unwinding"), eventsOf(worker, "failed")];
      const [id, next] = [await start(t, job, true), await start(t, job, false)];
      await t.until("the undo has begun", () => ledger.lines.length);
      await t.admit();
      assertFields(await t.client.jobs.get(id), { state: "running", unwinding: "failed" });
      assert.deepEqual(await timeline(t, id), ["charge: completed", "undo charge: started"]);
      assert.deepEqual([await t.client.jobs.count({ name: "effect" }), ledger.take()], [0, ["undo"]]);
      mayEnd.open();
      await untilState(t, next, "completed");
      await t.until("the hook has run", () => ledger.lines.length > 1 && failed.length);
      assert.deepEqual(ledger.lines.sort(), ["No stock", "next"]);
      assert.deepEqual([await t.client.jobs.count({ name: "effect" }), unwinding.length, failed.length], [1, 1, 1]);
    },
  },
  {
    promise: "lost",
    name: "the undo of a step with a transaction takes effect once: it commits with its record, or not at all",
    tags: ["driver"],
    needs: ["transact"],
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        for (const name of ["debit", "credit"])
          await ctx.step(name, () => name, {
            transaction: true,
            async undo(result, tx: object) {
              const tries = ledger.note(result);
              await ctx.client.enqueue(effect, `${result} ${tries}`, { tx });
              if (tries === 1) throw new Error("Rolled back");
            },
          });
        refuse();
      });
      assertFields(await drained(t, await start(t, job), job), { state: "failed", undo: "done" });
      const effects = (await t.client.jobs.list({ name: "effect" })).map(({ payload }) => payload);
      assert.deepEqual(effects, ["credit 2", "debit 2"]);
    },
  },
  {
    promise: "lost",
    name: "after a crash in an undo, that one runs again, and none that is stored does",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "reserve");
        await ctx.step("charge", () => "charge", { undo: (result) => ledger.undo(result) === 1 && hang() });
        await ledger.undoable(ctx, "label");
        refuse();
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job], concurrency: 1, prefetch: 0, abortGrace: 20 });
      await t.until("the undo has begun", () => ledger.lines.includes("undo charge"));
      await crash(t, id);
      await t.worker({ jobs: [job] });
      assertFields(await untilState(t, id, "failed"), { undo: "done" });
      assert.deepEqual(ledger.lines.slice(2), ["undo label", "undo charge", "undo charge", "undo reserve"]);
    },
  },
  {
    promise: "lost",
    name: "a step that was cut short is finished and then undone, and one that never began is neither",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (by: string, ctx) => {
        async function charge() {
          if (ledger.note("charge") > 1) return "charge";
          return by.endsWith("heeded") ? assert.fail(await aborted(ctx.signal)) : hang();
        }
        await ctx.step("charge", charge, {
          undo: ledger.undo,
          timeout: by.includes("timeout") ? 100 : undefined,
          backoff: "1h",
        });
        await ledger.undoable(ctx, "ship");
      });
      for (const by of ["crash", "stop", "stop, heeded", "cancel", "cancel, heeded", "timeout, heeded"]) {
        const id = await start(t, job, by);
        const first = await t.worker({ jobs: [job], concurrency: 1, prefetch: 0, abortGrace: 20, lease: 3000 });
        await t.until("it has begun", () => ledger.lines.length);
        await t.client.queues.pause("default");
        if (by === "crash") await crash(t, id);
        if (by.startsWith("stop")) await first.stop({ grace: 0 });
        if (by.startsWith("timeout")) await untilState(t, id, "scheduled");
        await t.client.jobs.cancel({ ids: [id] });
        await t.until("it unwinds", async () => (await t.client.jobs.get(id))?.unwinding);
        await first.stop({ grace: 0 });
        await t.client.queues.resume("default");
        assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
        assert.deepEqual(ledger.take(), ["charge", "charge", "undo charge"], by);
      }
    },
  },
  {
    promise: "lost",
    name: "a step that waits to be tried again when its job is cancelled is neither tried nor undone",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "reserve");
        const options = { undo: ledger.undo, backoff: "1h" };
        ledger.note(
          `${await ctx.step("charge", () => assert.fail(`${ledger.note("charge")}`), options).catch(codeOf)}`,
        );
      });
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { state: "scheduled" });
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["reserve", "charge", "cancelled", "undo reserve"]);
    },
  },
  {
    promise: "lost",
    name: "a step whose result cannot be stored has had its effect, and so is undone",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "reserve");
        await ctx.step("charge", (): unknown => new Map(), { undo: (result) => ledger.undo(result) });
      });
      assertFields(await drained(t, await start(t, job), job), { state: "failed", undo: "done" });
      assert.deepEqual(ledger.lines, ["reserve", "undo [object Map]", "undo reserve"]);
    },
  },
];
