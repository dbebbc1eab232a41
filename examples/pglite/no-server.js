// The queue on PGlite: PostgreSQL inside this process, with no server to start.
import assert from "node:assert/strict";
import { PGlite } from "@electric-sql/pglite";
import { postgres } from "@strandwork/adapter-postgres";
import { createClient, defineJob } from "@strandwork/core";

const pglite = await PGlite.create();
await pglite.exec("create table orders (id int primary key, shipped boolean default false)");

const ship = defineJob({
  name: "ship",
  keepCompleted: "1h",
  run: ({ id }, ctx) =>
    ctx.transaction(async (tx) => {
      await tx.query("update orders set shipped = true where id = $1", [id]);
    }),
});

const client = createClient({ backend: postgres({ pglite }) });
await client.migrate();

const job = await pglite.transaction(async (tx) => {
  await tx.query("insert into orders (id) values ($1)", [7]);
  return client.enqueue(ship, { id: 7 }, { tx });
});

await client.startWorker({ jobs: [ship] });
await client.jobs.wait(job.id);
const { rows } = await pglite.query("select id, shipped from orders");
console.log("The orders are", rows);
assert.deepEqual(rows, [{ id: 7, shipped: true }]);

await client.close();
await pglite.close();
