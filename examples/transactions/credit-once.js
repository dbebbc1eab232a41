// A handler's write commits with its job's completion, so an attempt that fails halfway leaves nothing behind.
import assert from "node:assert/strict";
import { defineJob } from "@strandwork/core";
import { connect } from "../connect.js";
import { db } from "../knex.js";

const credit = defineJob({
  name: "credit",
  keepCompleted: "1h",
  backoff: 10,
  run: ({ cents }, ctx) =>
    ctx.transaction(async (tx) => {
      // `tx` is the driver's own connection. Of mysql2's, knex wants the one with callbacks that is inside.
      const connection = db.client.driverName === "mysql2" ? tx.connection : tx;
      await db("example_ledger").insert({ cents, attempt: ctx.attempt }).connection(connection);
      if (ctx.attempt === 1) throw new Error("Something broke after the write");
    }),
});

const client = await connect();
await db.schema.createTable("example_ledger", (table) => {
  table.integer("cents");
  table.integer("attempt");
});

await client.startWorker({ jobs: [credit] });
const { id } = await client.enqueue(credit, { cents: 500 });
await client.jobs.wait(id);
const ledger = await db("example_ledger");
console.log(ledger);
assert.deepEqual(ledger, [{ cents: 500, attempt: 2 }]);

await client.close();
await db.schema.dropTable("example_ledger");
await db.destroy();
