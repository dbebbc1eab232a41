import { setTimeout as sleep } from "node:timers/promises";
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

// Runs a job that ends the process and one that does no harm, each as a single job or as a batch, on one worker or two.
const [url, killerKind, bystanderKind, workers] = process.argv.slice(2);
const define = (name, kind, run) =>
  defineJob({ name, ...(kind === "batch" ? { batch: { size: 5 }, runBatch: run } : { run }) });
const killer = define("killer", killerKind, () => sleep(100).then(() => process.exit(9)));
const bystander = define("bystander", bystanderKind, () => sleep(400));

const client = createClient({ backend: backendFor(url) });
for (const { id } of await client.workers.list()) await client.workers.declareDead(id);
const groups = workers === "2" ? [[killer], [bystander]] : [[killer, bystander]];
const started = await Promise.all(groups.map((jobs) => client.startWorker({ jobs })));
await Promise.all(started.map((worker) => worker.idle()));
await client.close();
