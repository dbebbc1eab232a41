// Runs one unruly job for each argument after the first, which has options of `isolate`, and prints how they ended.
import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";

const [options, ...ways] = process.argv.slice(2);
const isolate = { module: new URL("unruly.js", import.meta.url), ...JSON.parse(options) };
const job = defineJob({ name: "unruly", isolate, keepCompleted: true, maxAttempts: 1, maxCrashes: 1 });
const { client } = createTestClient();
const worker = await client.startWorker({ jobs: [job], concurrency: 1, abortGrace: 0 });
const ended = {};
for (const way of ways) {
  const { id } = await client.enqueue(job, way);
  const cancel = () => client.jobs.cancel({ ids: [id] });
  worker.on("log", ({ fields }) => fields?.n === 5000 && cancel());
  if (way === "hang") process.stdin.once("data", cancel);
  const { state, result, errors } = await client.jobs.wait(id);
  ended[way] = result ?? errors[0]?.message ?? state;
}
await client.close();
console.error(`Ended: ${JSON.stringify(ended)}`);
