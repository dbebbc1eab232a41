import assert from "node:assert/strict";
import type { Case } from "../../case.js";
import { untilState } from "../tools.js";
import { flow, start } from "./support.js";

const awkward = () => ({ total: 2n ** 70n, rows: Object.assign([-0, undefined], { count: 3 }), $date: ["bigint"] });

export const resultCases: Case[] = [
  {
    promise: "same",
    name: "what a step or a child returns comes back the same in a later run, though JSON has no word for it",
    async run(t) {
      const child = flow(async () => awkward(), { name: "child" });
      const job = flow(async (_, ctx) => [await ctx.step("sum", awkward), await ctx.call("more", child)]);
      await t.worker({ jobs: [job, child] });
      assert.deepEqual((await untilState(t, await start(t, job), "completed")).result, [awkward(), awkward()]);
    },
  },
];
