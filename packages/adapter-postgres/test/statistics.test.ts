import { postgres } from "@strandwork/adapter-postgres";
import { definePipeline } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import pg from "pg";
import { expect, onTestFinished, test } from "vitest";
import { migrated, note, on, run, storeFor, until } from "../../../test/adapters/support.js";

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
  await run(store.url, "alter table strandwork.jobs_v3 set (autovacuum_enabled = off); analyze strandwork.jobs_v3");
  await client.enqueueMany(Array(3).fill({ job: note, options: { strand: "early" } }));
  await backend.settle(completions(await backend.getAndLockNextAvailable(request)));
  await admit(backend);
  const { claims } = await backend.settle(completions(await backend.getAndLockNextAvailable(request)), request);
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

/** The rows and index entries of a table that were ever read, once `work` is done. Closing the client flushes the counts. */
async function rowsReadBy(store, client, work, table = "jobs") {
  await work();
  await client.close();
  const others = "select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
  await until(async () => expect(await run(store.url, others)).toEqual([]));
  const [{ n }] = await run(
    store.url,
    `select (seq_tup_read + (select sum(idx_tup_read) from pg_stat_user_indexes i where i.relid = t.relid))::int as n
      from pg_stat_user_tables t where relname = '${table}_v3'`,
  );
  return n;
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
  const { claims } = await cheaply(() => backend.settle(completions(first), request));
  expect(claims).toMatchObject([{ id: second.id }]);
  expect(await cheaply(() => backend.settle(completions(claims)))).toEqual({ accepted: [true], claims: [] });
});

test.for(on("postgres"))("with a recent backlog, a claim with forcedLatency reads a few rows", async (database) => {
  const store = await storeFor(database);
  const client = await migrated(postgres({ url: store.url }));
  await client.enqueueMany(Array(backlog).fill({ job: note }));
  const { id } = await client.enqueue(note, 0, { runAt: new Date(1) });
  const claim = () => client.backend.getAndLockNextAvailable({ ...request, limit: 10, forcedLatency: 3_600_000 });
  expect(await rowsReadBy(store, client, async () => expect(await claim()).toMatchObject([{ id }]))).toBeLessThan(50);
});

test.for(on("postgres"))("with stale statistics, holding a backlog reads each row a few times", async (database) => {
  const store = await storeFor(database);
  const client = await migrated(postgres({ url: store.url }));
  await client.enqueue(note, 0, { delay: "1h" });
  await run(store.url, "alter table strandwork.jobs_v3 set (autovacuum_enabled = off); analyze strandwork.jobs_v3");
  await client.enqueueMany(Array(backlog).fill({ job: note }));
  const hold = async () => expect(await client.jobs.hold({ state: "ready" })).toBe(backlog);
  expect(await rowsReadBy(store, client, hold)).toBeLessThan(10 * backlog);
});

test.for(on("postgres"))("enqueues under a distant totalLimit do not each read the key's backlog", async (database) => {
  const store = await storeFor(database);
  const client = await migrated(postgres({ url: store.url }));
  const options = { concurrency: { totalLimit: 1_000_000 } };
  await client.enqueueMany(Array(backlog).fill({ job: note, options }));
  async function enqueue() {
    for (let i = 0; i < 50; i++) await client.enqueue(note, 0, options);
  }
  expect(await rowsReadBy(store, client, enqueue)).toBeLessThan(10 * backlog);
});

test.for(on("postgres"))("ending many pipelines reads each of their nudges a few times", async (database) => {
  const store = await storeFor(database);
  const client = await migrated(postgres({ url: store.url }));
  const pipeline = definePipeline("one step").start(note.withHandler(() => {}));
  await Promise.all(Array.from({ length: 1000 }, () => client.pipelines.start(pipeline)));
  const drain = async () => (await client.startWorker({ pipelines: [pipeline], concurrency: 1000 })).idle();
  expect(await rowsReadBy(store, client, drain, "nudges")).toBeLessThan(60_000);
});
