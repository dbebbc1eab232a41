import assert from "node:assert/strict";
import type { JobContext, JobInfo, StepError } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { aborted, assertFields, claimOne, failure, hour, latch, untilState } from "../tools.js";
import { assertSwept, codeOf, drained, flow, Ledger, start, timeline } from "./support.js";

const waits: Record<string, (ctx: JobContext) => Promise<unknown>> = {
  sleep: (ctx) => ctx.sleep("wait", "30d"),
  event: (ctx) => ctx.waitForEvent("never", { name: "wait" }),
  call: (ctx) =>
    ctx.call(
      "wait",
      flow(async () => {}, { name: "no worker has it" }),
    ),
};

/** It charges and waits. It catches whatever ends the wait, and returns as if all were well. */
const order = (ledger: Ledger) =>
  flow(async (wait: string, ctx) => {
    await ledger.undoable(ctx, "charge");
    try {
      await waits[wait]?.(ctx);
      await ledger.step(ctx, "ship");
    } catch (error) {
      await ledger.step(ctx, `caught ${codeOf(error as StepError)}`);
    } finally {
      await ledger.step(ctx, "finally");
    }
    return "all is well";
  });

function assertUnwound(job: JobInfo, ledger: Ledger, cause: string) {
  const failed = cause !== "cancelled";
  assertFields(job, { state: failed ? "failed" : "cancelled", undo: "done", unwinding: null, result: undefined });
  assert.deepEqual(
    job.errors.map(({ code }) => code),
    failed ? [cause] : [],
  );
  assert.deepEqual(ledger.take(), ["charge", `caught ${cause}`, "finally", "undo charge"]);
}

/** Wakes the job, and ends that run before its handler is called. */
async function endRun(t: Trial, id: string, kind: "crash" | "interrupt") {
  await t.client.jobs.runNow({ ids: [id] });
  const { token } = await claimOne(t);
  await t.backend.transferLock([{ id, token }], "owner");
  assert.deepEqual(await t.settle([{ id, token, kind }]), [true]);
}

export const unwindingCases: Case[] = [
  {
    promise: "lost",
    name: "a cancel reaches catch and finally and then the undos, in every kind of wait, held or not",
    async run(t) {
      const ledger = new Ledger();
      const job = order(ledger);
      for (const wait of Object.keys(waits))
        for (const held of [false, true]) {
          const filter = { ids: [await start(t, job, wait)] as [string] };
          await drained(t, filter.ids[0], job);
          if (held) await t.client.jobs.hold(filter);
          assert.deepEqual([await t.client.jobs.cancel(filter), await t.client.jobs.cancel(filter)], [1, 0]);
          assertFields(await t.client.jobs.get(filter.ids[0]), { unwinding: "cancelled", finishedAt: null });
          assertUnwound(await drained(t, filter.ids[0], job), ledger, "cancelled");
        }
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "expiry reaches catch and finally and then the undos, in every kind of wait",
    needs: ["advance"],
    async run(t) {
      const ledger = new Ledger();
      const job = order(ledger);
      for (const wait of Object.keys(waits)) {
        const id = await start(t, job, wait, { expiresAt: new Date((await t.backend.now()) + hour) });
        await drained(t, id, job);
        await t.advance(2 * hour);
        assertUnwound(await drained(t, id, job), ledger, "expired");
      }
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a job that uses up its crashes or its interruptions unwinds before it fails",
    async run(t) {
      const ledger = new Ledger();
      const job = order(ledger);
      for (const kind of ["crash", "interrupt"] as const) {
        const id = await start(t, job, "event", { maxCrashes: 2, maxInterruptions: 2 });
        await drained(t, id, job);
        await endRun(t, id, kind);
        assertFields(await t.client.jobs.get(id), { unwinding: null });
        await endRun(t, id, kind);
        assertUnwound(await drained(t, id, job), ledger, `${kind}ed`);
      }
    },
  },
  {
    promise: "lost",
    name: "an unwinding that ends before its first undo leaves that to a retry by hand, which does not go forward",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(
        async (_, ctx) => {
          await ledger.undoable(ctx, "charge");
          await ctx.waitForEvent("go");
          await ledger.step(ctx, "ship");
        },
        { maxCrashes: 1 },
      );
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      await t.settle([{ ...(await claimOne(t)), kind: "crash", died: failure }]);
      assertFields(await t.client.jobs.get(id), { state: "failed", undo: "unfinished" });
      await t.client.events.emit("go");
      await t.client.jobs.retry({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["charge", "undo charge"]);
    },
  },
  {
    promise: "lost",
    name: "a job that polls by snoozing is undone when it is cancelled, and an undo may still snooze",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ctx.step("charge", () => 0, { undo: () => ledger.note("undo") > 1 || ctx.snooze(0) });
        ctx.snooze("1h");
      });
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.lines, ["undo", "undo"]);
    },
  },
  {
    promise: "lost",
    name: "the crashes that ended a job do not count against its first undo",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => ledger.undoable(ctx, "charge").then(() => ctx.waitForEvent("never")));
      const id = await start(t, job, undefined, { maxCrashes: 1 });
      await drained(t, id, job);
      await endRun(t, id, "crash");
      assertFields(await drained(t, id, job), { state: "failed", undo: "done", crashes: 1 });
      assert.deepEqual(ledger.lines, ["charge", "undo charge"]);
    },
  },
  {
    promise: "lost",
    name: "a job that is cancelled during a step's work stores that step, begins no other, and undoes it",
    async run(t) {
      const ledger = new Ledger();
      const mayEnd = latch(t);
      const job = flow(async (watches: boolean, ctx) => {
        const charge = async () => ledger.note("charge") && (await (watches ? aborted(ctx.signal) : mayEnd.opened));
        await ctx.step("charge", () => charge().then(() => "charge"), { undo: ledger.undo });
        await ledger.step(ctx, "ship").catch((error) => ledger.step(ctx, `caught ${codeOf(error)}`));
      });
      await t.worker({ jobs: [job] });
      for (const watches of [false, true]) {
        const id = await start(t, job, watches);
        await t.until("it has begun", () => ledger.lines.length);
        assert.equal(await t.client.jobs.cancel({ ids: [id] }), 1);
        mayEnd.open();
        assertFields(await untilState(t, id, "cancelled"), { undo: "done" });
        assert.deepEqual(ledger.take(), ["charge", "caught cancelled", "undo charge"]);
      }
    },
  },
  {
    promise: "lost",
    name: "a cancel beats an event that came first, if no worker has yet looked",
    async run(t) {
      const ledger = new Ledger();
      const job = order(ledger);
      const id = await start(t, job, "event");
      await drained(t, id, job);
      await t.client.events.emit("never");
      await t.admit();
      await t.client.jobs.cancel({ ids: [id] });
      assertUnwound(await drained(t, id, job), ledger, "cancelled");
    },
  },
  {
    promise: "lost",
    name: "a cleanup may wait, call and be tried again before the undos, but cannot take a step that has an undo",
    async run(t) {
      const ledger = new Ledger();
      const child = flow(async () => ledger.note("child"), { name: "child" });
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "charge");
        try {
          await ctx.sleep("wait", "30d");
        } finally {
          await ctx.step("flaky", () => assert.ok(ledger.note("flaky") > 1));
          await ctx.call("child", child);
          await ctx.waitForEvent("seen", { timeout: "30m" });
          await ledger.undoable(ctx, "forward").catch((error) => ledger.step(ctx, `caught ${codeOf(error)}`));
        }
      });
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job, child), { state: "scheduled", unwinding: "cancelled" });
      assert.deepEqual(ledger.take(), ["charge", "flaky", "flaky", "child"]);
      await t.client.events.emit("seen");
      assertFields(await drained(t, id, job, child), { state: "cancelled", undo: "done" });
      assert.deepEqual(ledger.take(), ["caught cancelled", "undo charge"]);
      await assertSwept(t);
    },
  },
  {
    promise: "lost",
    name: "a cancelled job with nothing to undo still runs its finally, and a retry by hand resumes its wait",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.step(ctx, "charge");
        return ctx.waitForEvent("go").finally(() => ledger.note("finally"));
      });
      const id = await start(t, job);
      await drained(t, id, job);
      await t.client.jobs.cancel({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "cancelled", undo: null });
      assert.deepEqual(await timeline(t, id), ["charge: completed", "event go: stopped"]);
      assert.equal(await t.client.jobs.retry({ ids: [id] }), 1);
      assertFields(await drained(t, id, job), { suspendedOn: "event" });
      await t.client.events.emit("go", 1);
      assertFields(await drained(t, id, job), { state: "completed", result: { payload: 1 } });
      assert.deepEqual(ledger.lines, ["charge", "finally", "finally"]);
    },
  },
  {
    promise: "same",
    name: "force and destroy end a job with no cleanup and no undo, even one that has begun to unwind",
    async run(t) {
      const ledger = new Ledger();
      const job = order(ledger);
      const { jobs } = t.client;
      for (const unwinds of [false, true]) {
        const [forced, destroyed] = [await start(t, job, "call"), await start(t, job, "call")];
        await drained(t, forced, job);
        if (unwinds) await jobs.cancel({ ids: [forced, destroyed] });
        assert.equal(await jobs.cancel({ ids: [forced] }, { force: true }), 1);
        assert.equal(await jobs.destroy({ ids: [destroyed] }), 1);
        assertFields(await jobs.get(forced), { state: "cancelled", undo: null, unwinding: null });
        await drained(t, forced, job);
        assert.deepEqual(ledger.take(), ["charge", "charge"]);
        assert.equal(await jobs.count({ state: "cancelled" }), await jobs.count());
      }
      await assertSwept(t);
    },
  },
  {
    promise: "same",
    name: "force ends a running job with no undo, and a retry by hand resumes it",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "charge");
        await ctx.step("ship", async () => ledger.note("ship") === 1 && assert.fail(await aborted(ctx.signal)));
      });
      const id = await start(t, job);
      await t.worker({ jobs: [job] });
      await t.until("it ships", () => ledger.lines.includes("ship"));
      await t.client.jobs.cancel({ ids: [id] }, { force: true });
      assertFields(await untilState(t, id, "cancelled"), { undo: null });
      await t.client.jobs.retry({ ids: [id] });
      await untilState(t, id, "completed");
      assert.deepEqual(ledger.lines, ["charge", "ship", "ship"]);
    },
  },
];
