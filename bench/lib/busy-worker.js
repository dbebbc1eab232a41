// Enqueues and runs jobs as fast as it can for 15 seconds, and tells its parent the rate.
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../examples/backend.js";
import { now, perSecond } from "./numbers.js";

process.on("disconnect", () => process.exit());

const job = defineJob({ name: "bench-busy", queue: "busy", run() {} });
const client = createClient({ backend: backendFor(process.argv[2]) });
const worker = await client.startWorker({ jobs: [job], concurrency: 100 });
const start = now();
let done = 0;
for (; now() - start < 15_000; done += 5000) {
  await client.enqueueMany(Array(5000).fill({ job }));
  await worker.idle();
}
const rate = perSecond(done, now() - start);
await client.close();
process.send(rate, () => process.disconnect());
