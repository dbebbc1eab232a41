// One measurement. This process is the producer; it forks the workers and checks what they did.
import { once } from "node:events";
import { openQueue } from "../peers/index.js";
import { workloads } from "../workloads/index.js";
import { Bench } from "./bench.js";
import { stores } from "./stores.js";

process.on("disconnect", () => process.exit());
const [{ serverUrl, ...spec }] = await once(process, "message");
const workload = workloads[spec.workload];
const store = await stores[spec.database](serverUrl);
const result = { version: store.version, problems: [] };
let bench;
try {
  const context = { ...spec, url: store.url, keyed: workload.keyed };
  bench = new Bench(context, store, await openQueue({ ...context, role: "producer" }));
  result.metrics = await workload.run(bench);
  result.capped = bench.capped;
  result.problems = await bench.verify();
} catch (error) {
  result.problems.push(String(error.stack ?? error).slice(0, 600));
}
// Sent first, because some queues' pools end the process when their database is dropped.
await new Promise((resolve) => process.send(result, resolve));
try {
  await bench?.close();
} finally {
  await store.drop();
}
process.exit();
