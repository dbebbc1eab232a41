// Migrates a store, or runs its jobs, and prints the payloads by id.
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../examples/backend.js";

const [url, task] = process.argv.slice(2);
const client = createClient({ backend: backendFor(url) });
const ran = {};
if (task === "migrate") await client.migrate();
else {
  const waiting = await client.jobs.count({ name: "note" });
  await new Promise((resolve) => {
    function run(payload, ctx) {
      ran[ctx.id] = payload;
      if (Object.keys(ran).length === waiting) resolve();
    }
    client.startWorker({ jobs: [defineJob({ name: "note", run })], pollInterval: 20 });
  });
}
await client.close();
console.log(JSON.stringify(ran));
