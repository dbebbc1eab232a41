import assert from "node:assert/strict";
import { defineJob, definePipeline, type JobOptions } from "@strandwork/core";
import type { Case } from "../../case.js";
import type { Trial } from "../../trial.js";
import { details, outputOf, run, step } from "../pipelines/support.js";
import { flow, start, untilWaiting } from "../steps/support.js";
import { add, fill, hour, job, untilEmpty, untilState } from "../tools.js";
import { everyAction, levelsOf, statesOf, unserved } from "./support.js";

const twoKeys = (name: string) => ["a", "b"].map((key) => ({ key: name + key, performLimit: 1 }));
const kinds: ((name: string) => JobOptions)[] = [
  () => ({}),
  (strand) => ({ strand }),
  (singleton) => ({ singleton }),
  (name) => ({ concurrency: twoKeys(name) }),
];

const child = defineJob({ name: "other child", run: () => {} });
const other = flow(
  async (_, ctx) => {
    await ctx.step("one", () => 1);
    await ctx.call("two", child);
  },
  { name: "other" },
);
const relay = definePipeline("relay").start(step("first", (n: number) => n));
const others = { jobs: [other, child], pipelines: [relay] };

/** Writes to every table that an action does, on both sides of its keys. */
async function assertOthersRun(t: Trial): Promise<void> {
  const ids = [];
  for (const kind of kinds) for (const name of ["a", "z"]) ids.push(await start(t, other, 0, kind(name)));
  for (const id of ids) await untilState(t, id, "completed");
  assert.equal(outputOf(await run(t, relay, 1)), 1);
}

export const openCases: Case[] = [
  {
    promise: "transactions",
    name: "workers go on while a transaction that has taken every action stays open, at every isolation level",
    needs: ["begin", "manyWriters"],
    timeout: 120_000,
    async run(t) {
      await t.worker(others);
      for (const level of levelsOf(t)) {
        const pipeline = (await t.client.pipelines.start(unserved)).id;
        const sets = [];
        for (const kind of kinds) sets.push(await everyAction(t, (n) => kind(`m ${level} ${n}`)));
        await t.admit();
        const { tx, rollback } = await t.begin(level);
        for (const { act } of sets) await act(tx);
        assert.equal(await t.client.pipelines.cancel(pipeline, { tx }), true);
        assert.equal(await t.client.jobs.cancel({ ids: ["900000000"] }, { tx }), 0);
        assert.equal(await t.client.jobs.destroy({ queue: "empty" }, { tx }), 0);
        assert.equal(await t.client.pipelines.cancel("900000000", { tx }), false);
        assert.deepEqual(await t.claim({ names: ["strandwork:unserved"] }), []);
        await assertOthersRun(t);
        await rollback();
        await t.client.pipelines.cancel(pipeline);
        assert.equal((await details(t, pipeline)).status, "cancelled");
      }
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "transactions",
    name: "an action passes over what another transaction is enqueuing, and gives up on a job that another holds",
    needs: ["begin", "manyWriters"],
    async run(t) {
      const ids = await fill(t, 2);
      const [first, second] = [await t.begin(), await t.begin()];
      await t.client.jobs.hold({ ids: ids.slice(1) }, { tx: first.tx });
      await t.client.enqueue(job, 0, { tx: first.tx, tag: "unseen" });
      assert.equal(await t.client.jobs.cancel({ tag: "unseen" }, { tx: second.tx }), 0);
      await assert.rejects(t.client.jobs.cancel({ ids }, { tx: second.tx }), { code: "conflict" });
      // Neither has locked the place where new jobs go.
      await add(t);
      await Promise.all([first.commit(), second.commit()]);
      assert.deepEqual(await statesOf(t, ids), ["ready", "held"]);
    },
  },
  {
    promise: "transactions",
    name: "a transaction that holds jobs while a worker is claiming them keeps none of those that run",
    needs: ["begin", "manyWriters"],
    async run(t) {
      const ran: string[] = [];
      await t.worker({ jobs: [job.withHandler((_, { id }) => void ran.push(id))], concurrency: 5 });
      for (let round = 1; round <= 5; round++) {
        await fill(t, 200);
        const { tx, commit } = await t.begin(t.subject.isolationLevels?.find((level) => /read committed/i.test(level)));
        const held = await t.client.jobs.hold({ all: true }, { tx });
        await t.until("the others have completed", async () => (await t.client.jobs.count()) === held);
        await commit();
        assert.equal(await t.client.jobs.unhold({ all: true }), held);
        await untilEmpty(t);
        assert.deepEqual([ran.length, new Set(ran).size], [200 * round, 200 * round]);
      }
      assert.deepEqual(t.errors, []);
    },
  },
  {
    promise: "transactions",
    name: "other jobs store their steps while a transaction holds a child that its caller calls again or gives up",
    needs: ["begin", "manyWriters"],
    async run(t) {
      const { jobs } = t.client;
      const fragile = defineJob<string>({
        name: "fragile",
        maxAttempts: 1,
        run: (text) => (text === "mended" ? text : assert.fail("It broke")),
      });
      const again = flow((_, ctx) => ctx.call("child", fragile, "broken"), { name: "again", maxAttempts: 1 });
      const leaving = flow((_, ctx) => ctx.call("child", job, 0, { delay: hour, detach: true }), { name: "leaving" });
      const [caller, leaver] = [await start(t, again), await start(t, leaving)];
      await t.worker({ ...others, jobs: [...others.jobs, fragile, again, leaving] });
      await untilState(t, caller, "failed");
      await untilWaiting(t, leaver, "child");
      const { tx, commit } = await t.begin();
      await jobs.update((await jobs.list({ name: "fragile" }))[0]?.id as string, { payload: "mended" }, { tx });
      assert.equal(await jobs.cancel({ name: "job" }, { tx }), 1);
      assert.deepEqual([await jobs.retry({ ids: [caller] }), await jobs.cancel({ ids: [leaver] })], [1, 1]);
      await untilState(t, caller, "running");
      await assertOthersRun(t);
      await untilState(t, leaver, "cancelled");
      await commit();
      await t.until("the caller ends", async () => /completed|failed/.test(String(await statesOf(t, [caller]))));
      assert.equal((await jobs.get(caller))?.result, "mended");
    },
  },
];
