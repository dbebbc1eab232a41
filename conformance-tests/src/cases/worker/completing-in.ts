import assert from "node:assert/strict";
import { defineJob, type JobContext } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { add, assertFields, claimOne, eventsOf, hour, job, latch, stored, untilEmpty, untilState } from "../tools.js";

const needs: Case["needs"] = ["begin", "settleIn"];
const effect = defineJob({ name: "effect" });
const effects = (t: Trial) => t.client.jobs.count({ name: "effect" });

/** A handler's own transaction, with an effect and the completion in it. It is left open. */
async function completeInOwn(t: Trial, ctx: JobContext, isolation?: string) {
  const open = await t.begin(isolation);
  try {
    await ctx.client.enqueue(effect, undefined, { tx: open.tx });
    await ctx.completeIn(open.tx, `attempt ${ctx.attempt}`);
    return open;
  } catch (error) {
    await open.rollback();
    throw error;
  }
}

export const completingInCases: Case[] = [
  {
    promise: "lost",
    name: "ctx.completeIn completes the job with the handler's own transaction, at every isolation level",
    tags: ["driver"],
    needs,
    async run(t) {
      const levels = t.subject.isolationLevels ?? [];
      const run = async (level: unknown, ctx: JobContext) => {
        await (await completeInOwn(t, ctx, levels[Number(level)])).commit();
        throw new Error("After the commit, this changes nothing");
      };
      const completed = eventsOf(await t.worker({ jobs: [job.withHandler(run)] }), "completed");
      for (const level of levels.keys()) {
        const kept = await add(t, { keepCompleted: true, strand: "strand" }, level);
        await add(t, { strand: "strand" }, level);
        await t.until("both are announced", () => completed.length === 2 * (level + 1));
        assertFields(await t.client.jobs.get(kept), { state: "completed", result: "attempt 1", errors: [] });
      }
      assert.equal(await effects(t), 2 * levels.length);
      assert.equal(await t.client.jobs.count({ name: "job" }), levels.length);
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "lost",
    name: "if the transaction of ctx.completeIn rolls back, the attempt fails, though the handler returns",
    tags: ["driver"],
    needs,
    async run(t) {
      const id = await add(t, { keepCompleted: true, backoff: 1 });
      const run = async (_: unknown, ctx: JobContext) => {
        await (await completeInOwn(t, ctx)).rollback();
        // A handler may also try its transaction again.
        if (ctx.attempt === 2) await (await completeInOwn(t, ctx)).commit();
      };
      await t.worker({ jobs: [job.withHandler(run)] });
      const done = await untilState(t, id, "completed");
      assert.deepEqual([done.result, done.errors.map(({ code }) => code)], ["attempt 2", ["not_committed"]]);
      assert.equal(await effects(t), 1);
    },
  },
  {
    promise: "stale",
    name: "ctx.completeIn throws once the job is another worker's, so that its transaction rolls back",
    tags: ["driver"],
    needs,
    async run(t) {
      const id = await add(t);
      const taken = latch(t);
      let thrown: unknown;
      const run = async (_: unknown, ctx: JobContext) => {
        await taken.opened;
        thrown = await completeInOwn(t, ctx).then(
          (open) => open.commit(),
          (error) => error,
        );
      };
      await t.worker({ jobs: [job.withHandler(run)], pollInterval: hour });
      await untilState(t, id, "running");
      await t.backend.transferLock([{ id, token: (await stored(t, id)).token as string }], "other");
      taken.open();
      assertFields((await t.until("it throws", () => thrown)) as { code: string }, { code: "claim_lost" });
      assertFields(await stored(t, id), { stage: "running", owner: "other" });
      assert.equal(await effects(t), 0);
    },
  },
  {
    promise: "transactions",
    name: "a transaction that a handler leaves open after ctx.completeIn holds up no other job, and decides its own",
    needs: [...needs, "manyWriters"],
    async run(t) {
      const left: { commit(): Promise<void> }[] = [];
      const run = async (leaves: unknown, ctx: JobContext) => {
        if (leaves) left.push(await completeInOwn(t, ctx));
      };
      const completed = eventsOf(await t.worker({ jobs: [job.withHandler(run)] }), "completed");
      const id = await add(t, {}, true);
      const open = await t.until("the handler has returned", () => left[0]);
      const other = await add(t, {}, false);
      await t.until("the other job completes", () => completed.length);
      await open.commit();
      await t.until("the first is announced", () => completed.length === 2);
      assert.deepEqual(
        completed.map((event) => event.job.id),
        [other, id],
      );
    },
  },
  {
    promise: "lost",
    name: "a handler that swallows the refusal of what it gave ctx.completeIn does not complete its job",
    needs: ["settleIn"],
    async run(t) {
      const id = await add(t, { maxAttempts: 1 });
      const run = async (_: unknown, ctx: JobContext) => {
        await (async () => ctx.completeIn(undefined as never))().catch(() => {});
      };
      await t.worker({ jobs: [job.withHandler(run)] });
      assert.match((await untilState(t, id, "failed")).errors[0]?.message ?? "", /tx: expected a transaction/);
    },
  },
  {
    promise: "same",
    name: "jobs that need the general path are completed, and pass their strand on, like any other",
    async run(t) {
      const general = {
        ...(await stored(t, await add(t, { strand: "strand" }))),
        delay: 0,
        settings: { journal: { name: "journal", round: 0 } },
      };
      await t.backend.create([general, general]);
      for (let i = 0; i < 3; i++) assert.deepEqual(await t.complete([await claimOne(t)]), [true]);
      await untilEmpty(t);
    },
  },
];
