import { writeSync } from "node:fs";
import { createClient, defineJob } from "@strandwork/core";
import { backendFor } from "../../../examples/backend.js";

// Moves rows of the inbox, and sends itself a signal in the middle of its second move: at `point`.
const [url, signal, point] = process.argv.slice(2);
const backend = backendFor(url);
let moves = 0;

function strike() {
  writeSync(1, `"struck"\n`);
  process.kill(process.pid, signal);
}

/** A move reads a job's payload only once it has locked the rows. */
const trapped = ({ job, ...entry }) => ({
  ...entry,
  job: Object.defineProperty({ ...job }, "payload", {
    enumerable: true,
    get() {
      if (moves++ === 2) strike();
      return job.payload;
    },
  }),
});

const inbox = {
  ...backend.inbox,
  read: (request) => backend.inbox.read({ ...request, limit: 50 }),
  async move(entries, limits) {
    const due = ++moves === 2;
    if (due && point === "before") strike();
    const outcome = await backend.inbox.move(due && point === "inside" ? entries.map(trapped) : entries, limits);
    if (due && point === "after") strike();
    return outcome;
  },
};
const logger = { debug() {}, info() {}, warn() {}, error() {} };
const client = createClient({ backend: { ...backend, inbox }, logger });
const worker = await client.startWorker({ jobs: [defineJob({ name: "job", delay: "1h", run() {} })], lease: 1000 });
await worker.idle();
await client.close();
