// An expense waits up to three days for a decision, with a reminder each day. The test client's clock runs it at once.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";

const reminders = [];

const expense = defineJob({
  name: "expense",
  keepCompleted: "7d",
  async run({ id }, ctx) {
    for (const day of [1, 2, 3]) {
      await ctx.step(`ask on day ${day}`, () => reminders.push(`${id}, day ${day}`));
      const decision = await ctx.waitForEvent(`decided:${id}`, { name: `day ${day}`, timeout: "1d" });
      if (decision) return decision.payload.approved ? "paid" : "refused";
    }
    return "lapsed";
  },
});

const { client, runFor } = createTestClient();
const answered = await client.enqueue(expense, { id: "taxi" });
const ignored = await client.enqueue(expense, { id: "yacht" });

await runFor("36h", { jobs: [expense] });
console.log((await client.jobs.get(answered.id)).waitingOn);
await client.events.emit("decided:taxi", { approved: true });
await runFor("36h", { jobs: [expense] });

assert.equal((await client.jobs.get(answered.id)).result, "paid");
assert.equal((await client.jobs.get(ignored.id)).result, "lapsed");
assert.deepEqual(reminders.toSorted(), ["taxi, day 1", "taxi, day 2", "yacht, day 1", "yacht, day 2", "yacht, day 3"]);
await client.close();
