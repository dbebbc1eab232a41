import { defineJob } from "@strandwork/core";
import { completions, range, tenfold } from "./growth.js";

/** Times one job, from its enqueue until it and its `children` have completed. */
async function oneJob({ queue: { client } }, run, children = 0) {
  const child = defineJob({ name: "child", run: (n) => n });
  const parent = defineJob({ name: "parent", run: (_, ctx) => run(ctx, child) });
  const worker = await client.startWorker({ jobs: [parent, child], concurrency: 100 });
  return async () => {
    await Promise.all([completions(worker, 1 + children), client.enqueue(parent)]);
  };
}

export const steps = {
  "five-steps": {
    feature: "steps",
    against: ["dbos", "openworkflow"],
    runs: 3,
    async run(bench) {
      // The others are stopped after a few seconds, and have no bulk enqueue.
      await bench.load(bench.size(bench.context.peer === "strandwork" ? 20_000 : 3000));
      await bench.spawn();
      return { drain: await bench.drain() };
    },
  },

  "many-steps": tenfold(1000, (bench, count) =>
    oneJob(bench, async (ctx) => {
      for (const i of range(count)) await ctx.step(`step ${i}`, () => i);
    }),
  ),

  "many-calls": tenfold(100, (bench, count) =>
    oneJob(bench, (ctx, child) => Promise.all(range(count).map((i) => ctx.call(`call ${i}`, child, i))), count),
  ),
};
