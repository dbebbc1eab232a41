// A subscription that bills every 30 days, and whose code changes while it sleeps. The test client's clock runs it at once.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { createTestClient } from "@strandwork/core/testing";

const done = [];

const first = defineJob({
  name: "subscription",
  async run({ month }, ctx) {
    await ctx.step("charge", () => done.push(`billed ${month}`));
    await ctx.sleep("a month", "30d");
    return ctx.continueAs({ month: month + 1 });
  },
});

const careless = first.withHandler(async ({ month }, ctx) => {
  await ctx.step("bill", () => done.push(`billed ${month}`));
});

const careful = first.withHandler(async ({ month }, ctx) => {
  if (await ctx.patched("invoices")) await ctx.step("invoice", () => done.push(`invoiced ${month}`));
  await ctx.step("bill", () => done.push(`billed ${month}`), { was: "charge" });
  await ctx.sleep("a month", "30d");
  return ctx.continueAs({ month: month + 1 });
});

const { client, runFor } = createTestClient();
const { id } = await client.enqueue(first, { month: 1 });
await runFor("29d", { jobs: [first] });

// This deploy has renamed a stored step. The job waits, and is not billed twice.
await runFor("25h", { jobs: [careless] });
assert.equal((await client.jobs.get(id)).waitingOn.reason, "misfit");
console.log((await client.diagnose()).find(({ kind }) => kind === "misfit").message);

await runFor("1d", { jobs: [careful] });
assert.deepEqual(done, ["billed 1", "invoiced 2", "billed 2"]);
await client.close();
