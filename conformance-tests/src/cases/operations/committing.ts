import assert from "node:assert/strict";
import { definePipeline, PermanentError } from "@strandwork/core";
import type { Case } from "../../case.js";
import { payloadsOf } from "../../trial.js";
import { details, ended, outputOf, run, step } from "../pipelines/support.js";
import { add, assertFields, fill, hour, job, untilState } from "../tools.js";
import { committed, everyAction, levelsOf, statesOf, unserved } from "./support.js";

export const committingCases: Case[] = [
  {
    promise: "lost",
    name: "every action takes effect when its transaction commits, and not if it rolls back, at every isolation level",
    tags: ["driver"],
    needs: ["begin"],
    async run(t) {
      for (const level of levelsOf(t)) {
        const { ids, before, after, act } = await everyAction(t);
        const priority = async () => (await t.client.jobs.get(ids[7] as string))?.priority;
        for (const end of ["rollback", "commit"] as const) {
          const open = await t.begin(level);
          await act(open.tx);
          assert.deepEqual([await statesOf(t, ids), await priority()], [before, 0], `Seen too soon, at ${level}`);
          await open[end]();
        }
        assert.deepEqual([await statesOf(t, ids), await priority()], [after, 5]);
      }
    },
  },
  {
    promise: "lost",
    name: "an action sees what its own transaction has enqueued and changed, at every isolation level",
    needs: ["begin"],
    async run(t) {
      const { jobs } = t.client;
      for (const level of levelsOf(t)) {
        const old = await add(t, { tag: "old", delay: hour });
        const { tx, commit } = await t.begin(level);
        const id = (await t.client.enqueue(job, "first", { tx, tag: "new", delay: hour })).id as string;
        for (const filter of [{ tag: "new" }, { ids: [old] }]) {
          const counts = [];
          for (const action of ["hold", "hold", "unhold", "runNow", "cancel", "cancel", "retry", "retry"] as const)
            counts.push(await jobs[action](filter, { tx }));
          assert.deepEqual(counts, [1, 0, 1, 1, 1, 0, 1, 0], `At ${level}`);
        }
        await jobs.update(id, { payload: "second" }, { tx });
        assert.deepEqual([await jobs.destroy({ ids: [old] }, { tx }), await jobs.hold({ ids: [old] }, { tx })], [1, 0]);
        await assert.rejects(jobs.update(old, { priority: 1 }, { tx }), { code: "not_found" });
        await commit();
        const claims = await t.claim();
        assert.deepEqual(payloadsOf(claims), ["second"]);
        await t.complete(claims);
        assert.equal(await jobs.count(), 0);
      }
    },
  },
  {
    promise: "keys",
    name: "a cancel in a transaction frees the job's keys, for that transaction too",
    needs: ["begin"],
    async run(t) {
      const concurrency = ["a", "b"].map((key) => ({ key, performLimit: 1 }));
      const ids = [];
      for (const options of [{ singleton: "one" }, { strand: "strand" }, { concurrency }])
        ids.push(await add(t, options, "cancelled"));
      await add(t, { strand: "strand" }, "behind");
      await add(t, { concurrency }, "limited");
      await t.admit();
      const filter = { ids };
      await committed(t, async (tx) => {
        assert.equal(await t.client.jobs.cancel(filter, { tx }), 3);
        assertFields(await t.client.enqueue(job, "twin", { tx, singleton: "one" }), { outcome: "inserted" });
      });
      const claims = await t.claim();
      assert.deepEqual(payloadsOf(claims).sort(), ["behind", "limited", "twin"]);
      await t.complete(claims);
      assert.equal(await committed(t, (tx) => t.client.jobs.retry(filter, { tx })), 3);
      assert.deepEqual(await t.complete(await t.claim()), [true, true, true]);
      await t.admit();
      await t.assertNoKeyRows("Rows of keys are left");
    },
  },
  {
    promise: "lost",
    name: "an action in a transaction takes more than a page of jobs, and a refused one leaves the transaction usable",
    needs: ["begin"],
    async run(t) {
      const { jobs } = t.client;
      await fill(t, 1100);
      await committed(t, async (tx) => {
        await assert.rejects(jobs.cancel({ payload: 1 }, { tx }), { field: "filter.payload" });
        await assert.rejects(jobs.cancel({}, { tx }), { field: "filter" });
        await assert.rejects(jobs.cancel({ all: true }, { tx: { not: "a transaction" } }), { field: "tx" });
        assert.equal(await jobs.hold({ all: true }, { tx }), 1100);
      });
      assert.equal(await jobs.count({ state: "held" }), 1100);
    },
  },
  {
    promise: "lost",
    name: "a pipeline is cancelled or revived if and only if the transaction commits",
    needs: ["begin"],
    async run(t) {
      const { pipelines, jobs } = t.client;
      let broken = true;
      const fragile = definePipeline("fragile").start(
        step("step", (n: number) => (broken ? Promise.reject(new PermanentError("It broke")) : n)),
      );
      await t.worker({ pipelines: [fragile] });
      const halted = (await run(t, fragile, 7)).id;
      broken = false;
      const pending = (await pipelines.start(unserved)).id;
      let own = "";
      for (const end of ["rollback", "commit"] as const) {
        assertFields(await details(t, halted), { status: "halted" });
        assertFields(await details(t, pending), { status: "pending" });
        const { tx, ...open } = await t.begin();
        own = (await pipelines.start(unserved, undefined, { tx })).id;
        for (const expected of [true, false]) {
          assert.equal(await pipelines.revive(halted, { tx }), expected);
          for (const id of [pending, own]) assert.equal(await pipelines.cancel(id, { tx }), expected);
        }
        await open[end]();
      }
      assert.equal(outputOf(await ended(t, halted)), 7);
      for (const pipelineId of [pending, own]) {
        assertFields(await details(t, pipelineId), { status: "cancelled" });
        assert.equal(await jobs.count({ pipelineId, state: "cancelled" }), 1);
      }
    },
  },
  ...[false, true].map(
    (inStep): Case => ({
      promise: "lost",
      name: `an action without tx joins ${inStep ? "a step's transaction" : "ctx.transaction"}, awaited or not`,
      tags: ["driver"],
      async run(t) {
        const client = t.connect();
        const ids = [await add(t, { delay: hour }), await add(t, { delay: hour })];
        const updated = await add(t, { delay: hour });
        const pipeline = (await client.pipelines.start(unserved)).id;
        const id = await add(t, { backoff: 0, keepCompleted: true });
        const acting = job.withHandler((_, ctx) => {
          const { attempt } = ctx;
          const work = async () => {
            const changed = [
              await client.jobs.cancel({ ids: ids.slice(0, 1) }),
              await ctx.client.pipelines.cancel(pipeline),
            ];
            await client.jobs.update(updated, attempt === 1 ? { priority: 1 } : { payload: "new" });
            void client.jobs.hold({ ids: ids.slice(attempt - 1) });
            if (attempt === 1) throw new Error("Rolled back");
            return changed;
          };
          return inStep ? ctx.step("act", work, { transaction: true }) : ctx.transaction(work);
        });
        await t.worker({ jobs: [acting] }, client);
        assert.deepEqual((await untilState(t, id, "completed")).result, [1, true]);
        assert.deepEqual(await statesOf(t, ids), ["cancelled", "held"]);
        assertFields(await client.jobs.get(updated), { priority: 0, payload: "new" });
      },
    }),
  ),
];
