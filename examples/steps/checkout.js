// A checkout that charges once, ships each item as a child job, and refunds if one cannot be shipped.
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

const alertBilling = defineJob({
  name: "alert-billing",
  run: ({ payload, error }) => void ledger.push(`alerted about ${payload.id}: ${error.message}`),
});

const checkout = defineJob({
  name: "checkout",
  keepCompleted: "1h",
  deadLetter: alertBilling,
  async run(order, ctx) {
    const charge = await ctx.step("charge", () => gateway.charge(order));
    try {
      await ctx.sleep("time to change one's mind", "100ms");
      return await Promise.all(order.items.map((item) => ctx.call(`ship ${item}`, ship, item)));
    } catch (error) {
      await ctx.step("refund", () => gateway.refund(charge));
      throw error;
    }
  },
});

const client = await connect();
const worker = await client.startWorker({ jobs: [checkout, ship, alertBilling] });

const good = await client.enqueue(checkout, { id: "A", items: ["book", "pen"] });
assert.deepEqual((await client.jobs.wait(good.id)).result, ["parcel of book", "parcel of pen"]);

const bad = await client.enqueue(checkout, { id: "B", items: ["unicorn"] });
assert.equal((await client.jobs.wait(bad.id)).state, "failed");
for (const { name, state } of await client.jobs.steps(bad.id)) console.log(`${name}: ${state}`);

await worker.idle();
await client.close();
assert.deepEqual(ledger, ["charged A", "charged B", "refunded charge-B", "alerted about B: Out of stock: unicorn"]);
console.log(ledger);
