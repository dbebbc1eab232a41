import { execFile } from "node:child_process";
import { copyFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { fromKysely, sqlite } from "@strandwork/adapter-sqlite";
import Database from "better-sqlite3";
import { Kysely, SqliteDialect } from "kysely";
import { describe, expect, onTestFinished, test } from "vitest";
import { openKnex } from "../../../test/adapters/libraries.js";
import { clientOn, exercise, migrated, note, on, storeFor, until } from "../../../test/adapters/support.js";

function open(filename, options?) {
  const db = new Database(filename, options);
  onTestFinished(() => db.close());
  return db;
}

function knexOn(store, options = {}) {
  const knex = openKnex("sqlite", store.url, { connection: { filename: store.options.filename, options } });
  onTestFinished(() => knex.destroy());
  return knex;
}

const levelOf = (db) => db.pragma("synchronous", { simple: true });
const findingOf = async (client) => (await client.backend.diagnose()).find(({ check }) => check === "synchronous");

describe.for(on("sqlite"))("the application's connection", (database) => {
  test("stays at synchronous = full, at the first start and at the next", async () => {
    const { options } = await storeFor(database);
    for (let start = 0; start < 2; start++) {
      const db = open(options.filename);
      const client = await migrated(sqlite({ database: db }));
      db.transaction(() => client.enqueueSync(note, 1, { tx: db }))();
      expect([db.pragma("journal_mode", { simple: true }), levelOf(db)]).toEqual(["wal", 2]);
      expect(await findingOf(client)).toMatchObject({ level: "ok", message: "full" });
    }
  });

  test("stays at full when the queue's own are normal, and when it was handed over inside a transaction", async () => {
    const db = open((await storeFor(database)).options.filename).exec("begin");
    const backend = sqlite({ database: db, synchronous: "normal" });
    db.exec("commit");
    await migrated(backend);
    db.prepare("select * from sqlite_schema").all();
    expect(levelOf(db)).toBe(2);
  });

  test.for([0, 1])("keeps a lower level, %d, that it sets afterwards, and diagnose says so", async (level) => {
    const db = open((await storeFor(database)).options.filename);
    const client = await migrated(sqlite({ database: db }));
    db.pragma(`synchronous = ${level}`);
    expect(await findingOf(client)).toMatchObject({
      level: "warning",
      message: expect.stringContaining("application"),
    });
    expect(levelOf(db)).toBe(level);
  });

  test("stays at full in a knex pool, opened before the adapter or after, with one listener for a dozen", async () => {
    const store = await storeFor(database);
    for (const openedBefore of [true, false]) {
      const knex = knexOn(store);
      if (openedBefore) await knex.raw("select 1");
      for (let i = 0; i < 12; i++) await migrated(sqlite({ knex }));
      await knex.raw("select * from sqlite_schema");
      expect(await knex.raw("pragma synchronous")).toEqual([{ synchronous: 2 }]);
      expect(knex.client.pool.emitter.listenerCount("acquireSuccess")).toBe(1);
    }
  });

  test("is refused if it is read-only, or keeps the file to itself", async () => {
    const store = await storeFor(database);
    const db = open(store.options.filename);
    db.pragma("locking_mode = exclusive");
    expect(() => sqlite({ database: db })).toThrow("locking_mode");
    expect(() => sqlite({ knex: knexOn(store, { readonly: true }) })).toThrow("read-only");
  });

  test("may be of a subclass with a constructor of its own", async () => {
    const { options } = await storeFor(database);
    class Shop extends Database {
      constructor() {
        super(options.filename);
        if (opened++) throw new Error("opened twice");
      }
    }
    let opened = 0;
    const db = new Shop();
    onTestFinished(() => db.close());
    await exercise(await migrated(sqlite({ database: db })));
  });

  test("may give integers as BigInt, also through knex and Kysely", async () => {
    const store = await storeFor(database);
    const knex = knexOn(store, { safeIntegers: true });
    const kysely = new Kysely({
      dialect: new SqliteDialect({ database: open(store.options.filename).defaultSafeIntegers() }),
    });
    const client = await migrated(sqlite({ knex }));
    const options = { singleton: "a", delay: "1h", concurrency: { key: "k", totalLimit: 5 } };
    const first = await kysely
      .transaction()
      .execute((trx) => client.enqueue(note, 1, { ...options, tx: fromKysely(trx) }));
    const again = [
      await knex.transaction((tx) => client.enqueue(note, 2, { ...options, tx })),
      await kysely.transaction().execute((trx) => client.enqueue(note, 3, { ...options, tx: fromKysely(trx) })),
    ];
    expect([first, ...again]).toEqual(["inserted", "updated", "updated"].map((outcome) => ({ id: "1", outcome })));
  });

  test.for(["database", "knex"])("lends its nativeBinding to the queue, as %s", async (source) => {
    const { options } = await storeFor(database);
    const require = createRequire(import.meta.url);
    new Database().close();
    const binding = join(dirname(options.filename), "own.node");
    copyFileSync(
      Object.keys(require.cache).find((path) => /better-sqlite3.*\.node$/.test(path)),
      binding,
    );
    const program = `
      const [filename, nativeBinding, source] = process.argv.slice(1);
      const sources = {
        database: () => new (require("better-sqlite3"))(filename, { nativeBinding }),
        knex: () => require("knex")({ client: "better-sqlite3", useNullAsDefault: true, connection: { filename, options: { nativeBinding } } }),
      };
      require("@strandwork/adapter-sqlite").sqlite({ [source]: sources[source]() }).migrate()
        .then(() => console.log(Object.keys(require.cache).filter((path) => path.endsWith(".node")).join()));`;
    const { stdout } = await promisify(execFile)(process.execPath, ["-e", program, options.filename, binding, source]);
    expect(stdout).toMatch(/^[^,]*own\.node\n$/);
  });

  test("can make a backup while jobs flow, which runs when it is restored", async () => {
    const { options } = await storeFor(database);
    const db = open(options.filename);
    const client = await migrated(sqlite({ database: db }));
    await client.enqueueMany(Array.from({ length: 20 }, () => ({ job: note, payload: "x".repeat(100_000) })));
    const copies = ["vacuumed", "stepped"].map((name) => `${options.filename}.${name}`);
    let flowing = true;
    const flow = (async () => {
      while (flowing) await client.enqueue(note, 1, { queue: "busy" });
    })();
    db.prepare("vacuum into ?").run(copies[0]);
    await db.backup(copies[1], { progress: ({ totalPages }) => totalPages * 2 });
    flowing = false;
    await flow;
    for (const filename of copies) {
      let runs = 0;
      await clientOn(sqlite({ filename })).startWorker({ jobs: [note.withHandler(() => void runs++)] });
      await until(() => expect(runs).toBe(20));
    }
  });
});
