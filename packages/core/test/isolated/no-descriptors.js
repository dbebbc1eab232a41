import { closeSync, openSync } from "node:fs";
import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";

const isolate = { module: new URL("handlers.js", import.meta.url), export: "compute", kind: "process" };
const job = defineJob({ name: "compute", isolate, backoff: "1m", keepCompleted: true });
const { client, clock } = createTestClient();
const worker = await client.startWorker({ jobs: [job], concurrency: 2 });
const taken = [];
try {
  for (;;) taken.push(openSync("/dev/null"));
} catch {
  // None is left.
}
// The first takes the process that the worker's start has left.
const [, { id }] = await client.enqueueMany([100, 0].map((payload) => ({ job, payload })));
await worker.idle();
for (const descriptor of taken) closeSync(descriptor);
clock.advance("1h");
await worker.idle();
const { errors, state } = await client.jobs.get(id);
await client.close();
console.log(errors[0].code, state);
