import { setImmediate as nextTurn } from "node:timers/promises";
import { fromDrizzle, sqlite } from "@strandwork/adapter-sqlite";
import { defineJob } from "@strandwork/core";
import { drizzle } from "drizzle-orm-1/node-sqlite";
import { describe, expect, onTestFinished, test } from "vitest";
import { exercise, migrated, note, on, storeFor, until } from "../../../test/adapters/support.js";

const { DatabaseSync } = process.getBuiltinModule("node:sqlite");
const driver = "node:sqlite";
const pragma = (db, name) => Object.values(db.prepare(`pragma ${name}`).get())[0];

function connect(filename, options = {}) {
  const db = new DatabaseSync(filename, options);
  onTestFinished(() => void (db.isOpen && db.close()));
  return db;
}

describe.for(on("sqlite"))("node:sqlite", (database) => {
  const newFile = async () => (await storeFor(database)).options.filename;

  async function open(place = "a file") {
    const filename = place === "memory" ? ":memory:" : await newFile();
    const db = connect(filename, { timeout: 40_000 });
    db.exec("create table credits (id int primary key)");
    const client = await migrated(sqlite({ database: db }));
    async function attempt(work) {
      const run = (_, ctx) => ctx.transaction(work);
      const job = defineJob({ name: "credit", maxAttempts: 1, keepCompleted: true, run });
      const { id } = await client.enqueue(job);
      const worker = await client.startWorker({ jobs: [job] });
      await until(async () => expect((await client.jobs.get(id)).finishedAt).not.toBeNull());
      await worker.stop();
      const { state, errors } = await client.jobs.get(id);
      return errors[0]?.message ?? state;
    }
    const credits = () =>
      db
        .prepare("select id from credits")
        .all()
        .map(({ id }) => id);
    return { filename, db, client, attempt, credits, notes: () => client.jobs.count({ name: "note" }) };
  }

  test("runs jobs from a URL, in memory, and on a database whose own settings differ", async () => {
    const db = connect(":memory:", { readBigInts: true, returnArrays: true });
    for (const source of [{ url: `sqlite:${await newFile()}` }, { filename: ":memory:" }, { database: db }])
      await exercise(await migrated(sqlite({ ...source, driver })));
  });

  test("refuses a database that is closed, read-only or exclusive, and changes nothing by asking", async () => {
    const { db, filename } = await open();
    db.exec("pragma user_version = 7");
    await migrated(sqlite({ database: db }));
    expect(["user_version", "busy_timeout", "synchronous"].map((name) => pragma(db, name))).toEqual([7, 40_000, 2]);
    expect(() => sqlite({ database: connect(filename, { readOnly: true }) })).toThrow("is read-only");
    expect(() => sqlite({ database: connect(filename, { open: false }) })).toThrow("is closed");
    expect(() => sqlite({ database: db, driver: "better-sqlite3" })).toThrow("your database uses node:sqlite");
    const exclusive = connect(await newFile());
    exclusive.exec("pragma locking_mode = exclusive");
    expect(() => sqlite({ database: exclusive })).toThrow("locking_mode");
  });

  test("is never mixed with better-sqlite3 on one file", async () => {
    const { db, filename } = await open();
    const other = sqlite({ filename, driver: "better-sqlite3" });
    await expect(other.migrate()).rejects.toThrow("open with node:sqlite, and better-sqlite3 beside it");
    expect(() => other.createSync([], db)).toThrow("this belongs to node:sqlite");
  });

  test("names the Node that is needed when its SQLite is too old", () => {
    const real = Object.getOwnPropertyDescriptor(process.versions, "sqlite");
    onTestFinished(() => void Object.defineProperty(process.versions, "sqlite", real));
    Object.defineProperty(process.versions, "sqlite", { value: "3.50.4" });
    expect(() => sqlite({ filename: ":memory:", driver })).toThrow(/SQLite 3.50.4 is too old.*Node 24.15/);
  });

  test("joins a transaction, also after the database is opened again, and refuses one that has ended", async () => {
    const { db, client, notes } = await open();
    for (const end of ["rollback", "commit"]) {
      db.exec("begin immediate");
      client.enqueueSync(note, 1, { tx: db });
      await client.enqueue(note, 2, { tx: db, singleton: "a" });
      expect(() => client.enqueueSync(note, 3)).toThrow("pass that database as { tx }");
      db.exec(end);
      db.close();
      await expect(client.enqueue(note, 4, { tx: db })).rejects.toThrow("in no transaction");
      db.open();
    }
    expect(await notes()).toBe(2);
  });

  test("joins Drizzle's transactions and savepoints", async () => {
    const { db, client, notes } = await open();
    const place = (tx) => void client.enqueueSync(note, 1, { tx: fromDrizzle(tx) });
    const undo = (tx) => place(tx) ?? tx.rollback();
    expect(() => drizzle({ client: db }).transaction(undo)).toThrow("Rollback");
    const ended = drizzle({ client: db }).transaction((tx) => {
      place(tx);
      expect(() => tx.transaction(undo)).toThrow("Rollback");
      return fromDrizzle(tx);
    });
    await expect(client.enqueue(note, 1, { tx: ended })).rejects.toThrow("in no transaction");
    expect(await notes()).toBe(1);
  });

  test("waits for the write lock without blocking, and explains a stale snapshot and a full disk", async () => {
    const { db, client } = await open();
    db.exec("begin immediate");
    const pending = client.enqueue(note, 1);
    await nextTurn();
    db.exec("commit");
    await pending;
    db.exec("begin; select * from credits");
    await client.enqueue(note, 2);
    expect(() => client.enqueueSync(note, 3, { tx: db })).toThrow(expect.objectContaining({ name: "ConflictError" }));
    db.exec(`rollback; pragma max_page_count = ${pragma(db, "page_count")}`);
    expect(() => client.enqueueSync(note, "x".repeat(100_000), { tx: db })).toThrow("unavailable");
  });

  test("makes the application's write fail at once while ctx.transaction waits", async () => {
    const { db, attempt } = await open();
    const outcome = await attempt(async () => {
      await null;
      expect(() => db.exec("insert into credits values (1)")).toThrow("locked");
    });
    expect([outcome, pragma(db, "busy_timeout")]).toEqual(["completed", 40_000]);
  });

  describe.for(["a file", "memory"])("ctx.transaction in %s", (place) => {
    test("gives a DatabaseSync, and a query left half read holds up no later job", async () => {
      const { client, attempt, credits, notes } = await open(place);
      const kept = [];
      for (const id of [1, 3]) {
        const outcome = await attempt((tx) => {
          expect(tx).toBeInstanceOf(DatabaseSync);
          drizzle({ client: tx }).run(`insert into credits values (${id}), (${id + 1})`);
          client.enqueueSync(note, 1, { tx });
          kept.push(tx.prepare("select * from credits").iterate());
          kept.at(-1).next();
        });
        expect(outcome).toBe("completed");
      }
      expect([credits(), await notes()]).toEqual([[1, 2, 3, 4], 2]);
    });

    test("makes a savepoint of a transaction that is begun on it", async () => {
      const { attempt, credits } = await open(place);
      const outcome = await attempt((tx) => {
        tx.exec("begin; insert into credits values (1); commit");
        const db = drizzle({ client: tx });
        db.transaction((inner) => void inner.run("insert into credits values (2)"));
        expect(() =>
          db.transaction((inner) => inner.run("insert into credits values (3)") && inner.rollback()),
        ).toThrow();
      });
      expect([outcome, credits()]).toEqual(["completed", [1, 2]]);
    });

    test("fails if it is ended early, and what it kept can write no more", async () => {
      const { attempt, credits } = await open(place);
      let kept: Record<string, unknown>;
      const outcome = await attempt((tx) => {
        kept = { tx, insert: tx.prepare("insert into credits values (2)"), tags: tx.createTagStore() };
        tx.exec("insert into credits values (1); rollback");
        kept.insert.run();
      });
      expect(outcome).toBe("The transaction was ended inside ctx.transaction, and was rolled back");
      expect(() => kept.insert.run()).toThrow("not open");
      expect(() => kept.tags.run`insert into credits values (3)`).toThrow("not open");
      expect([kept.tx.isOpen, kept.tx.isTransaction, credits()]).toEqual([false, false, []]);
    });
  });
});
