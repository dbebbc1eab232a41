import assert from "node:assert/strict";
import type { JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import { assertFields, untilState } from "../tools.js";
import { assertSwept, drained, flow, Ledger, start, timeline } from "./support.js";

/** A handler that takes these steps, waits for the event "go", and ships. */
const taking = (ledger: Ledger, ...names: string[]) =>
  flow(
    async (_, ctx) => {
      for (const name of names) await ledger.undoable(ctx, name);
      await ctx.waitForEvent("go");
      await ledger.step(ctx, "ship");
    },
    { maxAttempts: 1 },
  );

export const changedCodeCases: Case[] = [
  {
    promise: "lost",
    name: "in code that renames, adds, drops or reorders a step that a job has passed, nothing runs and no attempt is used",
    async run(t) {
      const ledger = new Ledger();
      const old = taking(ledger, "reserve", "charge");
      const deploys = [
        [taking(ledger, "reserve", "pay"), "charge", "pay"],
        [taking(ledger, "reserve", "check", "charge"), "charge", "check"],
        [taking(ledger, "reserve"), "charge", null],
        [taking(ledger, "charge", "reserve"), "reserve", null],
        [flow(async () => "no steps", { maxAttempts: 1 }), "reserve", null],
      ] as const;
      const id = await start(t, old);
      await drained(t, id, old);
      await t.client.events.emit("go");
      for (const [deployed, step, asked] of deploys) {
        await t.client.jobs.runNow({ ids: [id] });
        const job = await drained(t, id, deployed);
        assertFields(job, { state: "scheduled", suspendedOn: "misfit", attempts: 0, errors: [] });
        assertFields(job.waitingOn as object, { reason: "misfit", step, asked });
      }
      assert.deepEqual(ledger.take(), ["reserve", "charge"]);
      await t.client.jobs.runNow({ ids: [id] });
      assertFields(await drained(t, id, old), { state: "completed", errors: [] });
      assert.deepEqual(ledger.take(), ["ship"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job that does not fit is diagnosed, and goes on by itself when a worker starts whose code fits",
    async run(t) {
      const ledger = new Ledger();
      const [old, renamed] = [taking(ledger, "charge"), taking(ledger, "pay")];
      const misfits = async () => (await t.client.diagnose()).filter(({ kind }) => kind === "misfit");
      const id = await start(t, old);
      await drained(t, id, old);
      await t.client.events.emit("go");
      // Each try puts the next further off, until only the start of a worker can bring it on in time.
      const worker = await t.worker({ jobs: [renamed] });
      await t.until("its next try is minutes away", async () => {
        await t.client.jobs.runNow({ ids: [id] });
        await worker.idle();
        return Number((await t.client.jobs.get(id))?.runAt) > (await t.backend.now()) + 120_000;
      });
      await worker.stop();
      const [problem] = await misfits();
      assertFields(problem, { level: "error", jobId: id, step: "charge" });
      assert.match(problem?.message ?? "", /stored step "charge".*asks for "pay"/);
      await t.worker({ jobs: [old] });
      await untilState(t, id, "completed");
      assert.deepEqual([ledger.lines, await misfits()], [["charge", "ship"], []]);
    },
  },
  {
    promise: "lost",
    name: "a cancelled job that does not fit waits for the code that has its undo, unless it is ended by force",
    async run(t) {
      const ledger = new Ledger();
      const [old, renamed] = [taking(ledger, "charge"), taking(ledger, "pay")];
      const [patient, forced] = [await start(t, old), await start(t, old)];
      await drained(t, patient, old);
      await t.client.jobs.cancel({ all: true });
      assertFields(await drained(t, patient, renamed), { suspendedOn: "misfit", unwinding: "cancelled" });
      await t.client.jobs.cancel({ ids: [forced] }, { force: true });
      await t.client.jobs.runNow({ all: true });
      assertFields(await drained(t, patient, old), { state: "cancelled", undo: "done" });
      assertFields(await t.client.jobs.get(forced), { state: "cancelled", undo: null });
      assert.deepEqual(ledger.lines, ["charge", "charge", "undo charge"]);
    },
  },
  {
    promise: "lost",
    name: "patched is false for a job that had passed that point and true for every other, in each replay",
    async run(t) {
      const ledger = new Ledger();
      const code = (checks: (ctx: JobContext) => boolean | Promise<boolean>) =>
        flow(async (name: string, ctx) => {
          await ctx.waitForEvent(`start ${name}`);
          const checked = await checks(ctx);
          if (checked) await ledger.step(ctx, `check ${name}`);
          await ledger.step(ctx, `charge ${name}`);
          await ctx.waitForEvent("go");
          await ctx.waitForEvent(`end ${name}`);
          return [checked, await checks(ctx)];
        });
      const [old, patched] = [code(() => false), code((ctx) => ctx.patched("check"))];
      const [past, before] = [await start(t, old, "past"), await start(t, old, "before")];
      await t.client.events.emit("start past");
      await drained(t, past, old);
      const [fresh, last] = [await start(t, patched, "new"), await start(t, patched, "last")];
      for (const key of ["start before", "start new", "start last", "go", "end past", "end before", "end new"]) {
        await t.client.events.emit(key);
        await drained(t, past, patched);
      }
      const results = await Promise.all([past, before, fresh].map(async (id) => (await t.client.jobs.get(id))?.result));
      assert.deepEqual(results.map(String), ["false,false", "true,true", "true,true"]);
      await t.client.events.emit("end last");
      const unmarked = code(() => true);
      assertFields(await drained(t, last, unmarked), { state: "completed" });
      const checked = ["before", "new", "last"].flatMap((name) => [`check ${name}`, `charge ${name}`]);
      assert.deepEqual(ledger.lines, ["charge past", ...checked]);
    },
  },
  {
    promise: "lost",
    name: "was finds a step, a call, a sleep and a wait under their former names, and the step's undo too",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async () => ledger.note("child"), { name: "child" });
      const code = (age: string, former: string[]) =>
        flow(async (_, ctx) => {
          const was = (name: string) => former.map((one) => `${one} ${name}`);
          await ctx.step(`${age} step`, () => ledger.note("charge"), { was: was("step"), undo: ledger.undo });
          await ctx.call(`${age} call`, child, undefined, { was: was("call") });
          await ctx.sleep(`${age} sleep`, 0, { was: was("sleep") });
          await ctx.waitForEvent("go", { name: `${age} wait`, was: was("wait") });
          await ctx.sleep(`${age} rest`, "1h");
        });
      const [old, renamed] = [code("old", []), code("new", ["older", "old"])];
      const id = await start(t, old);
      await drained(t, id, old, child);
      await t.client.events.emit("go");
      await drained(t, id, renamed, child);
      const kept = ["step", "call", "sleep", "wait"].map((name) => `old ${name}: completed`);
      assert.deepEqual(await timeline(t, id), [...kept, "new rest: waiting"]);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, renamed, child), { state: "cancelled" });
      assert.deepEqual(ledger.lines, ["charge", "child", "undo 1"]);
    },
  },
  {
    promise: "lost",
    name: "an undo that a deploy gives to a stored step runs, whether the job then fails or is cancelled",
    async run(t) {
      const ledger = new Ledger();
      const code = (undo?: Ledger["undo"]) =>
        flow(
          async (_, ctx) => {
            await ctx.step("charge", () => ctx.id, { undo });
            assert.fail(`${await ctx.waitForEvent("go")}`);
          },
          { maxAttempts: 1 },
        );
      const [cancelled, failed] = [await start(t, code()), await start(t, code())];
      await drained(t, failed, code());
      await t.client.jobs.cancel({ ids: [cancelled] });
      assertFields(await drained(t, cancelled, code(ledger.undo)), { state: "cancelled", undo: "done" });
      await t.client.events.emit("go");
      assertFields(await drained(t, failed, code(ledger.undo)), { state: "failed", undo: "done" });
      assert.deepEqual(ledger.lines, [`undo ${cancelled}`, `undo ${failed}`]);
    },
  },
];
