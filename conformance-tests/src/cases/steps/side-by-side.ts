import assert from "node:assert/strict";
import type { JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import { assertFields, hour } from "../tools.js";
import { drained, flow, hang, Ledger, refuse, start } from "./support.js";

const flaky = (ctx: JobContext, ledger: Ledger, name: string, backoff: string) =>
  ctx.step(name, () => assert.ok(ledger.note(name) && ctx.attempt > 1), { backoff });

export const sideBySideCases: Case[] = [
  {
    promise: "lost",
    name: "a step's backoff does not delay the undos, once a step beside it has failed for good",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        await ledger.undoable(ctx, "hotel");
        await Promise.all([flaky(ctx, ledger, "car", "1h"), ctx.step("flight", () => refuse())]);
      });
      assertFields(await drained(t, await start(t, job), job), { state: "failed", undo: "done" });
      assert.deepEqual(ledger.lines, ["hotel", "car", "undo hotel"]);
    },
  },
  {
    promise: "same",
    name: "backoffs, a sleep and an event that are side by side each end in their own time",
    needs: ["advance"],
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => {
        const first = Promise.race([flaky(ctx, ledger, "slow", "5h"), ctx.sleep("deadline", "3h").then(() => "late")]);
        const approved = ctx.waitForEvent("go").then(() => ledger.step(ctx, "approved"));
        await Promise.all([
          flaky(ctx, ledger, "quick", "1h"),
          approved,
          first.then((won) => ledger.step(ctx, `${won}`)),
        ]);
      });
      const id = await start(t, job);
      await drained(t, id, job);
      assert.deepEqual(ledger.take(), ["slow", "quick"]);
      await t.client.events.emit("go");
      for (const next of ["approved", "quick", "late"]) {
        assertFields(await drained(t, id, job), { state: "scheduled" });
        assert.deepEqual(ledger.take(), [next]);
        await t.advance(2 * hour);
      }
      assertFields(await drained(t, id, job), { state: "completed" });
      assert.deepEqual(ledger.lines, ["slow"]);
    },
  },
  {
    promise: "same",
    name: "runNow ends the backoffs of steps that are side by side",
    async run(t) {
      const ledger = new Ledger();
      const job = flow(async (_, ctx) => Promise.all(["a", "b"].map((name) => flaky(ctx, ledger, name, "1h"))));
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { state: "scheduled" });
      await t.client.jobs.runNow({ ids: [id] });
      assertFields(await drained(t, id, job), { state: "completed" });
    },
  },
  {
    promise: "same",
    name: "a promise beside a wait that never settles does not use up the job's timeout",
    async run(t) {
      const job = flow(async (_, ctx) => Promise.race([ctx.waitForEvent("never"), hang()]), {
        timeout: 2000,
        maxAttempts: 1,
      });
      assertFields(await drained(t, await start(t, job), job), { suspendedOn: "event", errors: [] });
    },
  },
  {
    promise: "same",
    name: "the wait that has lost a race is not shown as waiting once its job has ended",
    async run(t) {
      const job = flow(async (_, ctx) => Promise.race([ctx.sleep("deadline", "1d"), ctx.step("work", () => 1)]));
      const id = await start(t, job);
      assertFields(await drained(t, id, job), { state: "completed" });
      assertFields((await t.client.jobs.steps(id))[0], { name: "deadline", state: "stopped" });
    },
  },
];
