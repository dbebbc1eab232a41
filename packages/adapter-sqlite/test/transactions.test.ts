import { fromDrizzle, sqlite } from "@strandwork/adapter-sqlite";
import { defineJob, definePipeline } from "@strandwork/core";
import Database from "better-sqlite3";
import { drizzle } from "drizzle-orm/better-sqlite3";
import { describe, expect, onTestFinished, test } from "vitest";
import { z } from "zod";
import { migrated, note, on, storeFor } from "../../../test/adapters/support.js";

describe.for(on("sqlite"))("a synchronous transaction", (database) => {
  async function open(options = {}) {
    const store = await storeFor(database);
    const db = new Database(store.options.filename).exec("create table orders (id int)");
    onTestFinished(() => db.close());
    const client = await migrated(sqlite({ database: db, ...options }));
    const counts = async () => [
      db.prepare("select id from orders").all().length,
      await client.jobs.count({ name: "note" }),
    ];
    return { store, db, client, counts };
  }

  const libraries = {
    "better-sqlite3": (db, work) => db.transaction(work)(db),
    Drizzle: (db, work) => drizzle(db).transaction((tx) => work(fromDrizzle(tx))),
  };

  test.for(Object.keys(libraries))(
    "of %s is joined by enqueueSync, and by an enqueue that is not awaited",
    async (name) => {
      const { db, client, counts } = await open();
      const pending = [];
      const place = (tx) => {
        db.exec("insert into orders values (1)");
        expect(client.enqueueSync(note, 1, { tx })).toMatchObject({ outcome: "inserted" });
        client.enqueueSync(note, 2, { tx, singleton: "a" });
        pending.push(client.enqueue(note, 3, { tx, strand: "a" }));
        pending.push(client.enqueueMany([{ job: note }, { job: note }], { tx }));
      };
      const undo = (tx) => {
        place(tx);
        throw new Error("changed my mind");
      };
      expect(() => libraries[name](db, undo)).toThrow("changed my mind");
      await Promise.all(pending);
      expect(await counts()).toEqual([0, 0]);
      libraries[name](db, place);
      await Promise.all(pending);
      expect(await counts()).toEqual([1, 5]);
    },
  );

  test.for(Object.keys(libraries))("of %s is joined by actions that are not awaited", async (name) => {
    const { db, client } = await open();
    const { id } = await client.enqueue(note, "old", { delay: "1h" });
    const pipeline = await client.pipelines.start(definePipeline("flow").start(defineJob({ name: "step" })));
    const pending = [];
    const act = (tx) => {
      pending.push(client.jobs.update(id, { payload: "new" }, { tx }));
      for (const action of ["runNow", "cancel", "retry", "hold"])
        pending.push(client.jobs[action]({ ids: [id] }, { tx }));
      pending.push(client.pipelines.cancel(pipeline.id, { tx }));
    };
    const undo = (tx) => {
      act(tx);
      throw new Error("changed my mind");
    };
    expect(() => libraries[name](db, undo)).toThrow("changed my mind");
    expect(await client.jobs.get(id)).toMatchObject({ payload: "old", state: "scheduled" });
    libraries[name](db, act);
    expect(await Promise.all(pending)).toEqual([1, 2].flatMap(() => [undefined, 1, 1, 1, 1, true]));
    expect(await client.jobs.get(id)).toMatchObject({ payload: "new", state: "held" });
    expect(await client.pipelines.get(pipeline.id)).toMatchObject({ status: "cancelled" });
  });

  test("is rolled back by enqueueSync with a bad payload, or without tx", async () => {
    const { db, client, counts } = await open();
    const place = db.transaction((...args) => {
      db.exec("insert into orders values (1)");
      client.enqueueSync(note, ...args);
    });
    expect(() => place(1n, { tx: db })).toThrow("payload");
    expect(() => place(1)).toThrow("pass that database as { tx }");
    expect(await counts()).toEqual([0, 0]);
  });

  test("is not escaped by a job whose schema is asynchronous", async () => {
    const { db, client, counts } = await open();
    const slow = defineJob({ name: "note", schema: z.number().refine(async () => true) });
    const { pending } = db.transaction(() => ({ pending: client.enqueue(slow, 1, { tx: db }) }))();
    await expect(pending).rejects.toThrow("in no transaction");
    expect(await counts()).toEqual([0, 0]);
  });

  test("that read before another connection wrote gets a ConflictError", async () => {
    const { db, client } = await open();
    db.exec("begin").prepare("select * from orders").all();
    await client.enqueue(note, 1);
    expect(() => client.enqueueSync(note, 2, { tx: db })).toThrow(expect.objectContaining({ name: "ConflictError" }));
    db.exec("rollback");
  });

  test("that fills the disk is told so", async () => {
    const { db, client, counts } = await open();
    db.pragma(`max_page_count = ${db.pragma("page_count", { simple: true })}`);
    const place = db.transaction(() => client.enqueueSync(note, "x".repeat(100_000), { tx: db }));
    expect(place).toThrow("disk is full");
    expect(await counts()).toEqual([0, 0]);
  });

  test("on a database in memory makes an enqueue without tx fail, and not hang", async () => {
    const db = new Database();
    const client = await migrated(sqlite({ database: db, busyTimeout: 50 }));
    db.exec("begin");
    const outcome = client.enqueue(note, 1);
    onTestFinished(() => db.exec("rollback"));
    await expect(outcome).rejects.toThrow("pass that as { tx }");
  });
});
