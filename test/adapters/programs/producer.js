// Enqueues one job for each line of its input, which has the payload and the options as JSON.
import { createInterface } from "node:readline";
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

const client = createClient({ backend: backendFor(process.argv[2]) });
const job = defineJob({ name: "job" });
console.log(JSON.stringify(await client.jobs.count()));
for await (const line of createInterface(process.stdin)) await client.enqueue(job, ...JSON.parse(line));
await client.close();
