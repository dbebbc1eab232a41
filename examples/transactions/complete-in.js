// The handler uses its application's own knex transaction, and completes its job inside it.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";
import { db } from "../knex.js";

const refund = defineJob({
  name: "refund",
  keepCompleted: "1h",
  backoff: 10,
  run: ({ cents }, ctx) =>
    db.transaction(async (trx) => {
      await trx("example_refunds").insert({ cents, attempt: ctx.attempt });
      await ctx.completeIn(trx, "refunded");
      if (ctx.attempt === 1) throw new Error("Something broke before the commit");
    }),
});

const client = await connect();
await db.schema.createTable("example_refunds", (table) => {
  table.integer("cents");
  table.integer("attempt");
});

await client.startWorker({ jobs: [refund] });
const { id } = await client.enqueue(refund, { cents: 500 });
await client.jobs.wait(id);
const refunds = await db("example_refunds");
console.log(refunds);
assert.deepEqual(refunds, [{ cents: 500, attempt: 2 }]);

await client.close();
await db.schema.dropTable("example_refunds");
await db.destroy();
