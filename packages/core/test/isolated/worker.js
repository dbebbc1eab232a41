import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";

const module = new URL("handlers.js", import.meta.url);
const job = defineJob({ name: "spin", isolate: { module, export: "spin", kind: "process" } });
const { client } = createTestClient();
await client.enqueue(job, process.argv[2]);
const worker = await client.startWorker({ jobs: [job] });
worker.on("progress", ({ progress }) => process.send(progress));
