// One tenant floods the queue, and another's job still starts at once. Both share an upstream API, which answers 429.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";

const started = [];
let upstreamIsBusy = true;

const sync = defineJob({
  name: "sync",
  fairness: { key: (p) => p.tenant, weight: (p) => (p.plan === "gold" ? 3 : 1) },
  concurrency: [
    { key: (p) => `tenant:${p.tenant}`, performLimit: (p) => p.seats },
    { key: "crm", performLimit: 4 },
  ],
  idempotency: { key: (p) => p.eventId },
  keepCompleted: "1h",
  async run({ tenant }, ctx) {
    started.push(tenant);
    if (!upstreamIsBusy) return;
    upstreamIsBusy = false;
    await ctx.client.limits.pause("crm", "100ms"); // as long as Retry-After says
    ctx.snooze(0); // this job waits with the rest, and uses no attempt
  },
});

const client = await connect();
const flood = await client.enqueueMany(
  Array.from({ length: 40 }, (_, i) => ({
    job: sync,
    payload: { tenant: "big", plan: "gold", seats: 3, eventId: `big-${i}` },
  })),
);
const event = { tenant: "small", plan: "free", seats: 1, eventId: "small-1" };
const small = await client.enqueue(sync, event);
console.table(await client.tenants.list());

await client.startWorker({ jobs: [sync] });
for (const { id } of [...flood, small]) assert.equal((await client.jobs.wait(id)).state, "completed");
const redelivered = await client.enqueue(sync, event);
await client.close();

const place = started.indexOf("small") + 1;
assert.ok(place <= 15, `The small tenant's job was start number ${place}`);
assert.deepEqual(redelivered, { id: small.id, outcome: "dropped" });
console.log(`The small tenant's job was enqueued last, and was start number ${place} of ${started.length}.`);
console.log("Its event was delivered again after it had finished:", redelivered);
