// What a cron job or a function does: see whether any job needs a worker, run those that can run, and exit.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const invoice = defineJob({
  name: "invoice",
  queue: "invoices",
  strand: ({ customer }) => customer,
  run: ({ customer }) => console.log(`Invoicing ${customer}`),
});

const client = await connect();
await client.enqueueMany(["acme", "acme", "globex"].map((customer) => ({ job: invoice, payload: { customer } })));

// Each customer's first job needs only a worker.
const { runnable } = (await client.queues.stats()).find(({ name }) => name === "invoices");
assert.equal(runnable, 2);

const result = await client.drain({ jobs: [invoice], for: "50s" });
await client.close();

assert.deepEqual(result, { completed: 3, failed: 0, idle: true });
console.log(result);
