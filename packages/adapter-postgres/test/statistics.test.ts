import { postgres } from "@strandwork/adapter-postgres";
import { admit } from "@strandwork/core/backend";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { migrated, note, on, run, storeFor } from "../../../test/adapters/support.js";

const backlog = 20_000;
const request = { owner: "w", queues: ["default"], names: ["note"], limit: 1 };
const completions = (claims) => claims.map(({ id, token }) => ({ id, token, kind: "complete" }));

/** One connection, which has made and kept its plans while the statistics said that there was one job. */
async function misinformed(database) {
  const store = await storeFor(database);
  const pool = new pg.Pool({ connectionString: store.url, max: 1 });
  onTestFinished(() => pool.end());
  const client = await migrated(postgres({ pool }));
  const { backend } = client;
  await client.enqueue(note, 0);
  await run(store.url, "alter table strandwork.jobs set (autovacuum_enabled = off); analyze strandwork.jobs");
  await client.enqueueMany(Array(3).fill({ job: note, options: { strand: "early" } }));
  await backend.settle(completions(await backend.getAndLockNextAvailable(request)));
  await admit(backend);
  const { claims } = await backend.settleAndClaim(completions(await backend.getAndLockNextAvailable(request)), request);
  await backend.settle(completions(claims));
  await backend.settle(completions(await backend.getAndLockNextAvailable(request)));

  // Each verb is one statement, so inside a transaction its counters can be read before they are flushed.
  const counters = async () =>
    (
      await pool.query(`select sum(pg_stat_get_xact_tuples_returned(oid))::int as read,
        sum(pg_stat_get_xact_blocks_fetched(oid))::int as blocks, sum(pg_stat_get_xact_tuples_updated(oid))::int as changed
        from pg_class where relnamespace = 'strandwork'::regnamespace`)
    ).rows[0];
  async function cheaply(verb) {
    await pool.query("begin");
    const before = await counters();
    const result = await verb();
    const after = await counters();
    await pool.query("commit");
    expect(after.changed - before.changed).toBe(1);
    expect(after.read - before.read).toBeLessThan(20);
    expect(after.blocks - before.blocks).toBeLessThan(60);
    return result;
  }
  return { client, backend, cheaply };
}

test.for(on("postgres"))("with statistics from a nearly empty table, a claim reads a few rows", async (database) => {
  const { client, backend, cheaply } = await misinformed(database);
  const [first] = await client.enqueueMany(Array(backlog).fill({ job: note }));
  expect(await cheaply(() => backend.getAndLockNextAvailable(request))).toMatchObject([{ id: first.id }]);
});

test.for(on("postgres"))("with such statistics, a completion and a hand-over read a few rows", async (database) => {
  const { client, backend, cheaply } = await misinformed(database);
  const [, second] = await client.enqueueMany(Array(backlog).fill({ job: note, options: { strand: "long" } }));
  await admit(backend);
  const first = await backend.getAndLockNextAvailable(request);
  const { claims } = await cheaply(() => backend.settleAndClaim(completions(first), request));
  expect(claims).toMatchObject([{ id: second.id }]);
  expect(await cheaply(() => backend.settle(completions(claims)))).toEqual([true]);
});
