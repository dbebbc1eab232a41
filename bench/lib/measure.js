// One measurement. This process is the producer; it forks the workers and checks what they did.
import { once } from "node:events";
import { openQueue } from "../peers/index.js";
import { workloads } from "../workloads/index.js";
import { Bench } from "./bench.js";
import { stores } from "./stores.js";

process.on("disconnect", () => process.exit());
const [{ serverUrl, ...spec }] = await once(process, "message");
const workload = workloads[spec.workload];
const result = { problems: [] };
const [opened, benches] = [[], []];

async function openBench() {
  const store = await stores[spec.database](serverUrl);
  opened.push(store);
  result.version = store.version;
  const context = {
    ...spec,
    url: store.url,
    keyed: workload.keyed,
    feature: workload.feature,
    isolate: workload.isolate,
  };
  benches.push(new Bench(context, store, await openQueue({ ...context, role: "producer" })));
  return benches.at(-1);
}

try {
  result.metrics = await workload.run(await openBench(), openBench);
  result.capped = benches.some((bench) => bench.capped);
  for (const bench of benches) result.problems.push(...(await bench.verify()));
} catch (error) {
  result.problems.push(String(error.stack ?? error).slice(0, 600));
}
// Sent first, because some queues' pools end the process when their database is dropped.
await new Promise((resolve) => process.send(result, resolve));
try {
  for (const bench of benches) await bench.close();
} finally {
  for (const store of opened) await store.drop();
}
process.exit();
