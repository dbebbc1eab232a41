import { createClient, defineJob, PermanentError } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

// Runs what is due, and prints each call of the hook. With "dies", the hook kills the process.
const [url, fate] = process.argv.slice(2);
const job = defineJob({
  name: "job",
  run: () => Promise.reject(new PermanentError("Declined")),
  async onPermanentFailure(error) {
    await new Promise((written) => process.stdout.write(`${error.code}\n`, written));
    if (fate === "dies") process.kill(process.pid, "SIGKILL");
  },
});

const client = createClient({ backend: backendFor(url) });
for (const { id } of await client.workers.list()) await client.workers.declareDead(id);
await client.drain({ jobs: [job] });
await client.close();
