import { readSync, writeSync } from "node:fs";
import { createClient } from "@strandwork/core";
import { backendFor } from "../../examples/backend.js";
import { isolatedJobs, recordIsolated } from "./isolated-jobs.js";
import { defineJobs } from "./jobs.js";
import { openJournal } from "./journal.js";
import { recorded } from "./recorded-backend.js";
import { now, until } from "./time.js";

const { url, folder, name, options } = JSON.parse(process.argv[2]);
const record = openJournal(folder, name);
let trap;

/** At the point that the parent asked for, says so and blocks the event loop until the parent sends a byte. */
function reach(point) {
  if (point !== trap) return;
  trap = undefined;
  writeSync(1, "\n");
  readSync(0, Buffer.alloc(1));
}

process.on("disconnect", () => process.exit());

const host = { url, record, reach, tokens: new Map() };
const { jobs, squares } = defineJobs(host);
const own = { jobs: [...Object.values(jobs), ...isolatedJobs], middleware: [recordIsolated(host)] };
const client = createClient({ backend: recorded(backendFor(url), host) });
let worker;
// With leases this short, the first heartbeat can time out on a busy machine.
await until(async () => {
  worker = await client.startWorker({ ...own, pipelines: [squares], ...options });
  return true;
}, Infinity);
worker.on("error", ({ error }) => record({ type: "error", at: now(), code: error.code, message: error.message }));
worker.on("error", ({ error }) => /read-only/.test(error.message) && process.send({ refused: true }, () => {}));

process.on("message", async (message) => {
  trap = message.trap;
  if (!message.stop) return;
  await worker.stop({ grace: 100 });
  await client.close();
  process.disconnect();
});
process.send({ id: worker.id });
