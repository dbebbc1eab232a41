// Finds one customer's failed job, reads what it logged, mends its payload, and runs it again.
import assert from "node:assert/strict";
import { defineJob, PermanentError } from "@strandwork/core";
import { z } from "zod";
import { connect } from "../connect.js";

const sendReceipt = defineJob({
  name: "send-receipt",
  schema: z.object({ orderId: z.number(), to: z.string() }),
  keepCompleted: "1h",
  run({ to }, ctx) {
    ctx.log("Sending the receipt", { to });
    if (!to.includes("@")) throw new PermanentError(`${to} is no address`);
  },
});

const client = await connect();
await client.enqueue(sendReceipt, { orderId: 4710, to: "first@example.com" });
await client.enqueue(sendReceipt, { orderId: 4711, to: "second.example.com" });
await client.drain({ jobs: [sendReceipt] });

for (const { message } of await client.diagnose()) console.log(message);

const [{ id, payload }] = (await client.jobs.search({ payload: { orderId: 4711 } }, { order: "desc" })).jobs;
for (const { message, fields } of await client.jobs.logs(id)) console.log(message, fields);

await client.jobs.update(id, { payload: { ...payload, to: "second@example.com" } });
await client.jobs.retry({ ids: [id] });
await client.drain({ jobs: [sendReceipt] });

const { state, history } = await client.jobs.get(id);
for (const { summary } of history) console.log(summary);
assert.equal(state, "completed");
await client.close();
