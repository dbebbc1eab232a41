import assert from "node:assert/strict";
import { setTimeout as sleep } from "node:timers/promises";
import type { JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import { assertFields, eventsOf, hour, latch, untilState } from "../tools.js";
import { drained, flow, Ledger, refuse, start, Tally, timeline, untilWaiting } from "./support.js";

export const replayCases: Case[] = [
  {
    promise: "lost",
    name: "a job never goes forward past its own compensation, though the error or snooze that led to it has passed",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (snoozes: boolean, ctx) => {
        await ledger.step(ctx, "charge");
        try {
          if (ledger.note("look") === 1) await (snoozes ? ctx.snooze(0) : assert.fail("Passing"));
          await ledger.step(ctx, "ship");
        } catch (error) {
          await ledger.step(ctx, "refund");
          throw error;
        }
      });
      const effects = () => ledger.take().filter((line) => line !== "look");
      assertFields(await drained(t, await start(t, job, true), job), { state: "completed" });
      assert.deepEqual(effects(), ["charge", "ship"]);
      const id = await start(t, job, false);
      assertFields(await drained(t, id, job), { suspendedOn: "misfit" });
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled" });
      assert.deepEqual(effects(), ["charge", "refund"]);
    },
  },
  {
    promise: "lost",
    name: "a handler that fails for good before it has asked for its stored steps fails its job, once those are undone",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (undoes: boolean, ctx) => {
        if (ledger.note("run") === 2) refuse("The order is gone");
        await (undoes ? ledger.undoable(ctx, "charge") : ledger.step(ctx, "charge"));
        ctx.snooze(0);
      });
      assertFields(await drained(t, await start(t, job, false), job), { state: "failed", undo: null });
      assert.deepEqual(ledger.take(), ["run", "charge", "run"]);
      assertFields(await drained(t, await start(t, job, true), job), { state: "failed", undo: "done" });
      assert.deepEqual(ledger.take(), ["run", "charge", "run", "run", "undo charge"]);
    },
  },
  {
    promise: "lost",
    name: "a compensation that had begun and was not stored is finished after a retry by hand, and nothing goes forward",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        try {
          await ctx.step("ship", () => ledger.note("ship") > 1 || refuse());
        } catch {
          await ctx.step("refund", () => ledger.note("refund") > 1 || latch(t).opened);
        }
      });
      const id = await start(t, job);
      const worker = await t.worker({ jobs: [job] });
      await t.until("the refund has begun", () => ledger.lines.includes("refund"));
      await worker.stop({ grace: 0 });
      await t.client.jobs.cancel({ ids: [id] }, { force: true });
      await untilState(t, id, "cancelled");
      await t.client.jobs.retry({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "completed" });
      assert.deepEqual(ledger.lines, ["ship", "refund", "refund"]);
    },
  },
  {
    promise: "lost",
    name: "a race has the same winner in a replay, whatever the winning branch awaits between its steps",
    async run(t) {
      const ledger = new Ledger();
      const pauses = [(ctx: JobContext) => ctx.progress(50), () => t.client.jobs.count(), () => sleep(30)];
      const won = pauses.map(() => latch(t));
      const job = flow(async (i: number, ctx) => {
        async function quick() {
          await ctx.step("quote", () => 1);
          await pauses[i]?.(ctx);
          return ctx.step("confirm", () => "quick");
        }
        const winner = await Promise.race([quick(), ctx.step("slow", async () => won[i]?.opened.then(() => "slow"))]);
        won[i]?.open();
        await ledger.step(ctx, `book ${winner}`);
        await ctx.waitForEvent(`go ${i}`);
        return winner;
      });
      await t.worker({ jobs: [job] });
      for (const i of pauses.keys()) {
        const id = await start(t, job, i);
        await untilWaiting(t, id, "event");
        await t.client.events.emit(`go ${i}`);
        assertFields(await untilState(t, id, "completed"), { result: "quick" });
        assert.deepEqual(ledger.take(), ["book quick"]);
      }
    },
  },
  {
    promise: "lost",
    name: "after an event has beaten a long sleep, a drain finishes a handler that awaits a query, and mails once",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (key: string, ctx) => {
        await Promise.race([ctx.waitForEvent(key), ctx.sleep("deadline", "30d")]);
        await ctx.client.jobs.count();
        await sleep(20);
        ledger.note(`mail ${key}`);
      });
      for (const key of ["first", "later"]) {
        const id = await start(t, job, key);
        await t.client.drain({ jobs: [job] });
        await t.client.events.emit(key);
        await t.client.drain({ jobs: [job] });
        assertFields(await t.client.jobs.get(id), { state: "completed", errors: [] });
      }
      assert.deepEqual(ledger.lines, ["mail first", "mail later"]);
    },
  },
  {
    promise: "same",
    name: "a sleep or a timeout may be a Date, and one that has passed is over at once",
    async run(t) {
      const due = new Date((await t.backend.now()) + hour);
      const job = flow(async (_, ctx) => {
        await ctx.sleep("past", new Date(0));
        await ctx.sleep("negative", -5000);
        await ctx.waitForEvent("never", { timeout: new Date(0) });
        await ctx.sleep("due", due);
      });
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { suspendedOn: "sleep", runAt: due, errors: [] });
      const passed = ["past: completed", "negative: completed", "event never: timedOut"];
      assert.deepEqual(await timeline(t, id), [...passed, "due: waiting"]);
      assertFields((await t.client.jobs.steps(id))[3], { until: due });
    },
  },
  {
    promise: "lost",
    name: "a stored wait is replayed whatever its arguments are by then",
    async run(t) {
      const child = flow(async (n: unknown) => n, { name: "child" });
      const code = (changed: boolean) =>
        flow(async (_, ctx) =>
          Promise.all([
            ctx.sleep("due", changed ? Number.NaN : "1h").then(() => "slept"),
            ctx.waitForEvent(changed ? "other" : "go", { name: "wait", timeout: changed ? "soon" : "1h" }),
            ctx.call("call", child, changed ? new Map() : 7),
          ]),
        );
      const id = await start(t, code(false));
      await drained(t, id, code(false));
      await t.client.jobs.runNow({ ids: [id] });
      await t.client.events.emit("go", 1);
      assertFields(await drained(t, id, code(true), child), { result: ["slept", { payload: 1 }, 7], errors: [] });
    },
  },
  {
    promise: "same",
    name: "a replay sees the defaults that its schema first gave, and repeats no progress and no log line",
    async run(t) {
      const tally = new Tally();
      const validate = (given: unknown) => ({ value: { ref: tally.note("parse"), ...(given as object) } });
      const refs = new Set<number>();
      const job = flow(
        async ({ ref }: { ref: number }, ctx) => {
          refs.add(ref);
          for (const percent of [25, 50, 75]) {
            await ctx.progress(percent);
            ctx.log(`At ${percent}`);
            await ctx.waitForEvent(`past ${percent}`);
          }
        },
        { schema: { "~standard": { version: 1, vendor: "cases", validate } } },
      );
      const worker = await t.worker({ jobs: [job] });
      const [progress, logs] = [eventsOf(worker, "progress"), eventsOf(worker, "log")];
      const id = await start(t, job, {});
      for (const percent of [25, 50, 75]) {
        await t.until("it waits", async () => (await untilWaiting(t, id, "event")).key === `past ${percent}`);
        await t.client.events.emit(`past ${percent}`);
      }
      await untilState(t, id, "completed");
      assert.deepEqual(
        [refs.size, progress.map((event) => event.progress), logs.map(({ message }) => message)],
        [1, [25, 50, 75], ["At 25", "At 50", "At 75"]],
      );
    },
  },
];
