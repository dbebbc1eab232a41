import { setTimeout as sleep } from "node:timers/promises";
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

// Runs all that can run, retries what had expired, and runs that too.
const client = createClient({ backend: backendFor(process.argv[2]) });
const counts = { completed: 0, failed: 0 };
const note = defineJob({ name: "note", run: (payload) => payload && sleep(20) });
const queues = ["default", ...Array.from({ length: 30 }, (_, i) => `queue ${i}`)];
const worker = await client.startWorker({ jobs: [note], queues, concurrency: 100 });
for (const event of Object.keys(counts)) worker.on(event, () => counts[event]++);
await worker.idle();
const retried = await client.jobs.retry({ state: "failed" });
await worker.idle();
console.log(JSON.stringify({ ...counts, retried }));
await client.close();
