import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

// Puts ten jobs to sleep with 10 MB of results each, one at a time, and then wakes them all at once.
const client = createClient({ backend: backendFor(process.env.DATABASE_URL) });
const job = defineJob({
  name: "hoard",
  async run(_, ctx) {
    const parts = [];
    for (let i = 0; i < 10; i++) parts.push(await ctx.step(`part ${i}`, () => String(i).repeat(1_000_000)));
    await ctx.waitForEvent("wake");
    await ctx.step("use", () => ctx.client.jobs.count());
    return parts.reduce((length, part) => length + part.length, 0);
  },
});
await client.migrate();
await client.enqueueMany(Array(10).fill({ job, options: { keepCompleted: true } }));
await client.drain({ jobs: [job], concurrency: 1 });
await client.events.emit("wake");
await client.drain({ jobs: [job], concurrency: 10 });
console.log(JSON.stringify((await client.jobs.list()).map(({ result }) => result)));
await client.close();
