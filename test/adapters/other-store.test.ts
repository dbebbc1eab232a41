import { copyFileSync } from "node:fs";
import { PGlite } from "@electric-sql/pglite";
import { postgres } from "@strandwork/adapter-postgres";
import { defineJob, definePipeline } from "@strandwork/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { databases } from "../support/databases.js";
import { libraries } from "./libraries.js";
import { clientOn, migrated, note, on, run, storeFor, until } from "./support.js";

const refusal = { name: "ValidationError", message: expect.stringContaining("another database") };
const flow = definePipeline("flow").start(note);

async function open(database, store, library = Object.keys(libraries[database.name])[0]) {
  const opened = await libraries[database.name][library](store.url);
  onTestFinished(opened.close);
  return opened;
}

describe.for(databases)("a transaction of another store on $name", (database) => {
  async function twoStores() {
    const stores = await Promise.all([storeFor(database), storeFor(database)]);
    const [ours, theirs] = await Promise.all(stores.map((store) => migrated(store.backend())));
    return { stores, ours, theirs };
  }

  test("is refused by every write, through every library, also as a client's first call", async () => {
    const { stores, ours, theirs } = await twoStores();
    for (const library of Object.keys(libraries[database.name])) {
      await (await open(database, stores[1], library)).transaction(async (tx) => {
        await expect(clientOn(stores[0].backend()).enqueue(note, 1, { tx }), library).rejects.toMatchObject(refusal);
        await expect(ours.enqueue(note, 1, { tx })).rejects.toMatchObject(refusal);
        await expect(ours.enqueue(note, 1, { tx, strand: "key" })).rejects.toMatchObject(refusal);
        await expect(ours.enqueue(note, 1, { tx, singleton: "key" })).rejects.toMatchObject(refusal);
        await expect(ours.enqueueMany([{ job: note }], { tx })).rejects.toMatchObject(refusal);
        await expect(ours.pipelines.start(flow, 1, { tx })).rejects.toMatchObject(refusal);
        await expect(ours.events.emit("key", 1, { tx })).rejects.toMatchObject(refusal);
        await theirs.enqueue(note, "their own", { tx });
      });
    }
    expect(await ours.jobs.count()).toBe(0);
    expect(new Set((await theirs.jobs.list()).map(({ payload }) => payload))).toEqual(new Set(["their own"]));
  });

  test("does not complete a job, and the two stores' first jobs have different keys", async () => {
    const { stores, ours, theirs } = await twoStores();
    const { transaction } = await open(database, stores[1]);
    const ids = await Promise.all([ours, theirs].map(async (client) => (await client.enqueue(note, 1)).id));
    const run = (_, ctx) => transaction((tx) => ctx.completeIn(tx));
    await ours.startWorker({ jobs: [defineJob({ name: "note", maxAttempts: 1, run })] });
    await until(async () => expect(await ours.jobs.get(ids[0])).toMatchObject({ errors: [refusal] }));
    expect(ids[0]).toBe(ids[1]);
    expect((await ours.jobs.get(ids[0])).idempotencyKey).not.toBe((await theirs.jobs.get(ids[1])).idempotencyKey);
  });
});

test.for(databases)("a copy of a store is another store, on $name", async (database) => {
  const stores = await Promise.all([storeFor(database), storeFor(database)]);
  await (await migrated(stores[0].backend())).close();
  if (database.name === "sqlite") copyFileSync(stores[0].options.filename, stores[1].options.filename);
  else {
    await migrated(stores[1].backend());
    const state = database.name === "postgres" ? "strandwork.state_v3" : "strandwork_state_v3";
    for (const { url } of stores) await run(url, `update ${state} set amount = 7 where name = 'store'`);
  }
  const enqueue = (tx) => clientOn(stores[0].backend()).enqueue(note, 1, { tx });
  await expect((await open(database, stores[1])).transaction(enqueue)).rejects.toMatchObject(refusal);
});

test.for(on("mysql", "mariadb"))(
  "a connection that has gone on to another database is refused, on $name",
  async (database) => {
    const stores = await Promise.all([storeFor(database), storeFor(database)]);
    const [ours] = await Promise.all(stores.map((store) => migrated(store.backend())));
    await (await open(database, stores[0])).transaction(async (tx, execute) => {
      await ours.enqueue(note, 1, { tx });
      await execute(`use ${new URL(stores[1].url).pathname.slice(1)}`);
      await expect(ours.enqueue(note, 2, { tx })).rejects.toMatchObject(refusal);
    });
  },
);

test.for(on("postgres"))("a transaction of another PGlite is refused", async () => {
  const instances = [await PGlite.create(), await PGlite.create()];
  onTestFinished(() => Promise.all(instances.map((pglite) => pglite.close())));
  const [ours] = await Promise.all(instances.map((pglite) => migrated(postgres({ pglite }))));
  await expect(instances[1].transaction((tx) => ours.enqueue(note, 1, { tx }))).rejects.toMatchObject(refusal);
});
