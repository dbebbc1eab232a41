import { postgres } from "@strandwork/adapter-postgres";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { migrated, note, on, run, storeFor } from "../../../test/adapters/support.js";

test.for(on("postgres"))("with statistics from a nearly empty table, a claim reads a few rows", async (database) => {
  const store = await storeFor(database);
  const pool = new pg.Pool({ connectionString: store.url, max: 1 });
  onTestFinished(() => pool.end());
  const client = await migrated(postgres({ pool }));
  const request = { owner: "w", queues: ["default"], names: ["note"], limit: 1 };
  await client.enqueue(note, 0);
  await run(store.url, "alter table strandwork.jobs set (autovacuum_enabled = off); analyze strandwork.jobs");
  // The plans that this connection keeps are made now.
  await client.backend.getAndLockNextAvailable(request);
  const [first] = await client.enqueueMany(Array(20_000).fill({ job: note }));

  // The claim is one statement, so inside a transaction its counters can be read before they are flushed.
  const counters = async () =>
    (
      await pool.query(`select sum(pg_stat_get_xact_tuples_returned(oid))::int as read,
        sum(pg_stat_get_xact_blocks_fetched(oid))::int as blocks, sum(pg_stat_get_xact_tuples_updated(oid))::int as changed
        from pg_class where relnamespace = 'strandwork'::regnamespace`)
    ).rows[0];
  await pool.query("begin");
  const before = await counters();
  const claims = await client.backend.getAndLockNextAvailable(request);
  const after = await counters();
  await pool.query("commit");

  expect(claims).toMatchObject([{ id: first.id }]);
  expect(after.changed - before.changed).toBe(1);
  expect(after.read - before.read).toBeLessThan(20);
  expect(after.blocks - before.blocks).toBeLessThan(60);
});
