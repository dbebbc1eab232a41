import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

// A producer, and a worker that holds one job until standard input ends.
const [url, name, lease] = process.argv.slice(2);
const report = (event) => console.log(JSON.stringify(event));
let over = false;
const ending = once(process.stdin.resume(), "end").then(() => {
  over = true;
});

const long = defineJob({
  name,
  async run(_, { signal }) {
    report("started");
    await ending;
    report(signal.aborted ? "aborted" : "finished");
  },
});
const short = defineJob({ name: "short", keepCompleted: true, run() {} });

const client = createClient({ backend: backendFor(url) });
await client.enqueue(long);
const worker = await client.startWorker({ jobs: [long, short], lease: Number(lease), pollInterval: 50 });
for (const event of ["error", "lost", "released", "recovered"]) worker.on(event, () => report(event));
const timer = setInterval(report, 50, "tick");
while (!over) {
  await client.enqueue(short);
  report("enqueued");
  await sleep(50);
}
clearInterval(timer);
await client.close();
