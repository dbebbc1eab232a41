// An order and the job that sends its receipt are committed together, in a transaction of TypeORM's.
import assert from "node:assert/strict";
import { fromTypeorm } from "@strandwork/adapter-sqlite"; // Every adapter exports the same wrappers.
import { filenameOf } from "@strandwork/adapter-sqlite/url";
import { defineJob } from "@strandwork/core";
import { DataSource, EntitySchema } from "typeorm";
import { connect, databaseUrl } from "../connect.js";

const sent = [];
const sendReceipt = defineJob({ name: "send-receipt", keepCompleted: "1h", run: ({ id }) => void sent.push(id) });

const Order = new EntitySchema({ name: "example_orders", columns: { id: { type: "int", primary: true } } });
const source = databaseUrl.startsWith("sqlite:")
  ? { type: "better-sqlite3", database: filenameOf(databaseUrl) }
  : { type: databaseUrl.startsWith("postgres") ? "postgres" : "mysql", url: databaseUrl };

const client = await connect();
const db = await new DataSource({ ...source, entities: [Order] }).initialize();
await db.query("create table example_orders (id int primary key)");

const placeOrder = (id, { declined }) =>
  db.transaction(async (manager) => {
    await manager.insert(Order, { id });
    const job = await client.enqueue(sendReceipt, { id }, { tx: fromTypeorm(manager) });
    if (declined) throw new Error("The card was declined");
    return job;
  });

await assert.rejects(placeOrder(1, { declined: true }), /declined/);
const job = await placeOrder(2, { declined: false });

await client.startWorker({ jobs: [sendReceipt] });
await client.jobs.wait(job.id);
console.log("Receipts were sent for orders", sent);
assert.deepEqual(await db.manager.find(Order), [{ id: 2 }]);
assert.deepEqual(sent, [2]);

await client.close();
await db.query("drop table example_orders");
await db.destroy();
