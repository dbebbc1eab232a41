// A checkout that charges once and ships as a child job. It refunds if the order cannot be shipped, or is cancelled.
import assert from "node:assert/strict";
import { defineJob, PermanentError } from "@strandwork/core";
import { connect } from "../connect.js";

const ledger = [];
const gateway = {
  charge: (order) => ledger.push(`charged ${order.id}`) && { chargeId: `charge-${order.id}` },
  refund: ({ chargeId }) => void ledger.push(`refunded ${chargeId}`),
};

const ship = defineJob({
  name: "ship",
  run(item) {
    if (item === "unicorn") throw new PermanentError("Out of stock: unicorn");
    return `parcel of ${item}`;
  },
});

const checkout = defineJob({
  name: "checkout",
  keepCompleted: "1h",
  async run(order, ctx) {
    await ctx.step("charge", () => gateway.charge(order), { undo: gateway.refund, maxAttempts: 3, timeout: "30s" });
    await ctx.sleep("until due", order.shipAt);
    return ctx.call("ship", ship, order.item);
  },
});

const client = await connect();
const worker = await client.startWorker({ jobs: [checkout, ship] });

const good = await client.enqueue(checkout, { id: "A", item: "book", shipAt: new Date() });
assert.equal((await client.jobs.wait(good.id)).result, "parcel of book");

const bad = await client.enqueue(checkout, { id: "B", item: "unicorn", shipAt: new Date() });
assert.equal((await client.jobs.wait(bad.id)).state, "failed");
for (const { kind, name, state } of await client.jobs.steps(bad.id)) console.log(`${kind} ${name}: ${state}`);

await worker.idle();
const asleep = new Promise((resolve) => worker.on("suspended", resolve));
const regretted = await client.enqueue(checkout, { id: "C", item: "pen", shipAt: new Date(Date.now() + 86_400_000) });
await asleep;
await client.jobs.cancel({ ids: [regretted.id] });
assert.equal((await client.jobs.wait(regretted.id)).state, "cancelled");

await client.close();
assert.deepEqual(ledger, ["charged A", "charged B", "refunded charge-B", "charged C", "refunded charge-C"]);
console.log(ledger);
