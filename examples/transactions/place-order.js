// An order and the job that sends its receipt are committed together, or not at all.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";
import { db } from "../knex.js";

const sent = [];
const sendReceipt = defineJob({ name: "send-receipt", keepCompleted: "1h", run: ({ id }) => void sent.push(id) });

const client = await connect();
await db.schema.createTable("example_orders", (table) => table.integer("id").primary());

const placeOrder = (id, { declined }) =>
  db.transaction(async (tx) => {
    await tx("example_orders").insert({ id });
    const job = await client.enqueue(sendReceipt, { id }, { tx });
    if (declined) throw new Error("The card was declined");
    return job;
  });

await assert.rejects(placeOrder(1, { declined: true }), /declined/);
const job = await placeOrder(2, { declined: false });

await client.startWorker({ jobs: [sendReceipt] });
await client.jobs.wait(job.id);
console.log("Receipts were sent for orders", sent);
assert.deepEqual(await db("example_orders").pluck("id"), [2]);
assert.deepEqual(sent, [2]);

await client.close();
await db.schema.dropTable("example_orders");
await db.destroy();
