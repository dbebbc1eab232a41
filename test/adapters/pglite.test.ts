import { PGlite } from "@electric-sql/pglite";
import { fromDrizzle, postgres } from "@strandwork/adapter-postgres";
import { defineJob } from "@strandwork/core";
import { drizzle } from "drizzle-orm/pglite";
import pg from "pg";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { expectActionsToJoin } from "./actions.js";
import { exercise, migrated, note, until } from "./support.js";

let pglite: PGlite;
let schemas = 0;
beforeAll(async () => {
  pglite = await PGlite.create();
  await pglite.exec("create table orders (id int)");
}, 120_000);
afterAll(() => pglite.close());

async function open() {
  await pglite.exec("delete from orders");
  return migrated(postgres({ pglite, schema: `queue_${schemas++}` }));
}

const orders = async () => (await pglite.query("select id from orders order by id")).rows.map(({ id }) => id);

test("every kind of statement works", async () => exercise(await open()));

test.for(["read committed", "serializable"])(
  "at %s, jobs exist if and only if the transaction commits",
  async (level) => {
    const client = await open();
    const place = (commits) =>
      pglite.transaction(async (tx) => {
        await tx.exec(`set transaction isolation level ${level}`);
        await client.enqueue(note, 1, { tx });
        await client.enqueue(note, 1, { tx, singleton: "a" });
        await client.enqueue(note, 1, { tx, strand: "a", concurrency: { key: "a", enqueueLimit: 1 } });
        if (!commits) await tx.rollback();
      });
    await place(false);
    expect(await client.jobs.count()).toBe(0);
    await place(true);
    expect(await client.jobs.count()).toBe(3);
  },
);

test("actions join a transaction", async () =>
  expectActionsToJoin(await open(), (work) => pglite.transaction((tx) => work(() => tx))));

test("a nested transaction of Drizzle takes its job with it", async () => {
  const client = await open();
  await drizzle(pglite).transaction(async (tx) => {
    await client.enqueue(note, "kept", { tx: fromDrizzle(tx) });
    const undone = tx.transaction(async (nested) => {
      await client.enqueue(note, "undone", { tx: fromDrizzle(nested) });
      throw new Error("changed my mind");
    });
    await expect(undone).rejects.toThrow("changed my mind");
  });
  expect(await client.jobs.count()).toBe(1);
});

test("what is no open transaction of PGlite is refused", async () => {
  const client = await open();
  for (const [tx, why] of [
    [pglite, /not a transaction/],
    [await pglite.transaction(async (tx) => tx), /already ended/],
    [fromDrizzle(await drizzle(pglite).transaction(async (tx) => tx)), /already ended/],
    [new pg.Client(), /belongs to pg/],
  ])
    await expect(client.enqueue(note, 1, { tx })).rejects.toThrow(why);
  expect(await client.jobs.count()).toBe(0);
});

test("an enqueue that forgets tx says so, and stores nothing", async () => {
  const client = await open();
  await expect(pglite.transaction(() => client.enqueue(note, 1))).rejects.toThrow("pass that as { tx }");
  expect(await client.jobs.count()).toBe(0);
});

test("the queue waits for a transaction that was begun by hand, and neither joins nor commits it", async () => {
  const client = await open();
  await pglite.exec("begin; insert into orders values (1)");
  const lock = vi.spyOn(pglite, "transaction");
  const enqueued = client.enqueue(note, 1);
  await until(() => expect(lock.mock.calls.length).toBeGreaterThan(1));
  lock.mockRestore();
  await pglite.exec("rollback");
  await enqueued;
  expect(await client.jobs.count()).toBe(1);
  expect(await orders()).toEqual([]);
});

test("nor does it commit one whose `begin` was waiting for the connection just ahead of it", async () => {
  const client = await open();
  let begun: Promise<unknown>;
  let enqueued: Promise<unknown>;
  const lock = vi.spyOn(pglite, "transaction");
  await pglite.transaction(async () => {
    begun = pglite.exec("begin; insert into orders values (1)");
    enqueued = client.enqueue(note, 1);
    await until(() => expect(lock).toHaveBeenCalledTimes(2));
  });
  lock.mockRestore();
  await begun;
  await pglite.exec("insert into orders values (2)");
  expect(await orders()).toEqual([1, 2]);
  await pglite.exec("rollback");
  await enqueued;
  expect([await orders(), await client.jobs.count()]).toEqual([[], 1]);
});

test("the database is left as it was given", async () => {
  await (await open()).enqueue(note, 1);
  expect(Object.keys(pglite).filter((key) => key in PGlite.prototype)).toEqual([]);
});

test("a handler's transaction holds none of the application's statements, and a commit wakes the worker", async () => {
  const client = await open();
  let outside: Promise<unknown> | undefined;
  const job = defineJob({
    name: "order",
    backoff: 1,
    keepCompleted: true,
    run: (_, ctx) =>
      ctx.transaction(async (tx) => {
        await tx.query("insert into orders values ($1)", [ctx.attempt]);
        outside ??= pglite.exec("insert into orders values (9)");
        if (ctx.attempt === 1) throw new Error("try again");
      }),
  });
  await client.startWorker({ jobs: [job], pollInterval: "10m" });
  const { id } = await pglite.transaction((tx) => client.enqueue(job, undefined, { tx }));
  await client.jobs.wait(id);
  await outside;
  expect(await orders()).toEqual([2, 9]);
});
