import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { flow, start } from "./support.js";

export const childFilterCases: Case[] = [
  {
    promise: "same",
    name: "the filter parentId finds a job's own children, live and finished, and an action reaches no other job",
    needs: ["search"],
    async run(t) {
      const { jobs } = t.client;
      const [quick, slow] = [flow(async () => 1, { name: "quick" }), flow(async () => 2, { name: "slow" })];
      const parent = flow(async (_, ctx) => [await ctx.call("first", quick), await ctx.call("second", slow)]);
      const [one, other] = [await start(t, parent), await start(t, parent)];
      await start(t, slow, { caller: { id: one } }, { tag: `"caller":{"id":"${one}"` });
      await t.client.drain({ jobs: [parent, quick] });
      const childrenOf = async (parentId: string) =>
        (await jobs.list({ parentId })).map(({ name, state, parentId }) => [name, state, parentId]);
      assert.deepEqual(await childrenOf(one), [
        ["quick", "completed", one],
        ["slow", "ready", one],
      ]);
      assert.deepEqual(await childrenOf(one.slice(0, -1) || `${one}0`), []);
      assert.equal(await jobs.hold({ parentId: other }), 1);
      assert.equal(await jobs.count({ state: "held", parentId: one }), 0);
      await assert.rejects(jobs.count({ parentId: '1"' }), { field: "filter.parentId" });
    },
  },
];
