import { getEventListeners } from "node:events";
import { setImmediate as nextTurn } from "node:timers/promises";
import { sqlite } from "@strandwork/adapter-sqlite";
import { createClient, defineJob } from "@strandwork/core";

// Reports what a worker retains, after a warm-up and again after 100,000 idle polls and 100,000 jobs.
process.on("warning", (warning) => console.log(JSON.stringify({ warning: warning.message })));
const counts = { polls: 0, ran: 0, heard: 0 };
const hintListeners = new Set();
const inner = sqlite({ filename: ":memory:" });
const backend = {
  ...inner,
  subscribe(listener) {
    hintListeners.add(listener);
    const end = inner.subscribe(listener);
    return () => hintListeners.delete(listener) && end();
  },
  async getAndLockNextAvailable(request) {
    const claims = await inner.getAndLockNextAvailable(request);
    if (!claims.length) counts.polls++;
    return claims;
  },
};
let lastSignal;
const job = defineJob({
  name: "count",
  run(_, { signal }) {
    lastSignal = signal;
    counts.ran++;
  },
});
const nothing = () => {};
const client = createClient({ backend, logger: { debug: nothing, info: nothing, warn: nothing, error: nothing } });
await client.migrate();
const worker = await client.startWorker({ jobs: [job], concurrency: 100 });
worker.on("completed", () => {
  counts.heard++;
  throw new Error("a listener that throws");
});

async function live(polls, jobs) {
  // A hint starts a poll at once, where the shortest interval would take minutes.
  for (const goal = counts.polls + polls; counts.polls < goal; await nextTurn())
    for (const listener of hintListeners) listener("ready");
  for (let done = 0; done < jobs; done += 1000) {
    const goal = counts.heard + 1000;
    await client.enqueueMany(Array(1000).fill({ job }));
    while (counts.heard < goal) await nextTurn();
  }
  globalThis.gc();
  const listeners = hintListeners.size + getEventListeners(lastSignal, "abort").length;
  const left = await client.jobs.count({ name: "count" });
  console.log(JSON.stringify({ ...counts, listeners, left, heap: process.memoryUsage().heapUsed }));
}

await live(5000, 5000);
await live(100_000, 100_000);
await client.close();
