import { defineJob } from "@strandwork/core";
import { admit } from "@strandwork/core/internal";
import { expect, test } from "vitest";
import { clientOn, migrated, note, on, run, storeFor, until } from "../adapters/support.js";
import { databases } from "../support/databases.js";
import { clientFor, range } from "./support.js";

/** The rows and index entries of the store that were ever read. A connection's are counted once it has closed. */
async function rowsRead(url) {
  const others = "select pid from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()";
  await until(async () => expect(await run(url, `${others} and backend_type = 'client backend'`)).toEqual([]));
  const sums =
    "(select sum(seq_tup_read) from pg_stat_user_tables) + (select sum(idx_tup_read) from pg_stat_user_indexes)";
  return Number((await run(url, `select ${sums} as n`))[0].n);
}

const foreign = defineJob({ name: "foreign" });
const foreignWorker = {
  host: "h",
  pid: 1,
  queues: ["default"],
  names: ["foreign"],
  pipelines: [],
  concurrency: 1,
  running: 0,
};
// Past eight names, a worker looks for its turns in another way.
const ownJobs = (names) =>
  [note, ...range(names - 1).map((i) => defineJob({ name: `own ${i}` }))].map((job) => job.withHandler(() => {}));

test.for(on("postgres"))("a worker reads no tenant that waits for another's jobs", async (database) => {
  const store = await storeFor(database);
  await (await migrated(store.backend())).close();
  async function using(work) {
    const client = clientOn(store.backend());
    await work(client);
    await client.close();
    return rowsRead(store.url);
  }

  async function readsForOwnJobs(foreignTenants, jobs) {
    const before = await using(async (client) => {
      await client.backend.heartbeat("busy", 3_600_000, foreignWorker);
      await client.drain({ jobs });
      await client.enqueueMany(foreignTenants.map((key) => ({ job: foreign, options: { fairness: { key } } })));
      await until(async () => expect(await admit(client.backend)).toMatchObject({ more: false }));
    });
    const after = await using(async (client) => {
      const worker = await client.startWorker({ jobs });
      for (const i of range(10)) {
        await client.enqueue(note, i, { fairness: { key: "own" } });
        await worker.idle();
      }
    });
    return after - before;
  }
  const tenants = range(3000).map(String);
  const amongFew = await readsForOwnJobs(tenants.slice(0, 50), ownJobs(1));
  const amongMany = [await readsForOwnJobs(tenants.slice(50), ownJobs(1)), await readsForOwnJobs([], ownJobs(12))];
  expect(amongFew).toBeGreaterThan(0);
  // Reading them once for each of its ten jobs would add 30,000.
  for (const reads of amongMany) expect(reads - amongFew).toBeLessThan(10_000);
});

test.for(databases)("$name: figures from a sample say so, although no count has reached max", async (database) => {
  const client = await clientFor(database);
  for (const queue of ["a", "b"])
    await client.enqueueMany(Array(5100).fill({ job: note, options: { queue, fairness: { key: queue } } }));
  await client.enqueue(note, 0, { queue: "plain" });
  const capped = async (max) => (await client.queues.stats({ max })).map((queue) => queue.capped);
  expect(await capped(10_000)).toEqual([true, true, false]);
  expect(await capped(undefined)).toEqual([false, false, false]);
});
