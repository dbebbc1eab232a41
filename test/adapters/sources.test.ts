import { createClient, definePipeline } from "@strandwork/core";
import Database from "better-sqlite3";
import mysql from "mysql2";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { databases, freshStore } from "../support/databases.js";
import { openKnex } from "./libraries.js";
import { adapters, clientOn, exercise, migrated, note, on, quiet, run, storeFor, until } from "./support.js";

/** The queue works on it, commits what it acknowledges, and gives it back open and as it was. */
async function expectGoodGuest(store, backend, readSettings) {
  const before = await readSettings();
  const client = await migrated(backend);
  await exercise(client);
  const { id } = await client.enqueue(note, 1);
  expect(await clientOn(store.backend()).jobs.get(id)).toMatchObject({ state: "ready" });
  await client.close();
  expect(await readSettings()).toEqual(before);
}

describe.for(on("postgres"))("the application's pg pool", (database) => {
  const parsers = { 20: BigInt, 21: String, 23: String, 701: String, 1700: Number.parseFloat };
  const configurations = {
    "as it comes": {},
    "with type parsers of its own": { types: { getTypeParser: (oid) => parsers[oid] ?? pg.types.getTypeParser(oid) } },
    "with binary results": { binary: true },
    "with unusual session settings": {
      options:
        "-c default_transaction_isolation=serializable -c search_path=nowhere -c standard_conforming_strings=off -c extra_float_digits=-10 -c lock_timeout=7s",
    },
  };

  test.for(Object.keys(configurations))("%s", async (name) => {
    const store = await storeFor(database);
    const pool = new pg.Pool({ connectionString: store.url, max: 1, ...configurations[name] });
    onTestFinished(() => pool.end());
    await expectGoodGuest(store, adapters.postgres({ pool }), async () => ({
      settings: (await pool.query("select name, setting from pg_settings where name not like 'plpgsql.%'")).rows,
      session: (await pool.query("select pg_backend_pid(), array(select pg_listening_channels())")).rows,
      listeners: pool.listenerCount("connect") + pool.listenerCount("release"),
    }));
    expect(pool.listenerCount("error")).toBe(0);
  });

  test("a connection that came back inside a transaction takes no job down with it", async () => {
    const store = await storeFor(database);
    const pool = new pg.Pool({ connectionString: store.url, max: 1 });
    onTestFinished(() => pool.end());
    const client = await migrated(adapters.postgres({ pool }));
    await pool.query("begin");
    const { id } = await client.enqueue(note, 1);
    await pool.query("rollback");
    expect(await client.jobs.get(id)).toMatchObject({ state: "ready" });
  });
});

describe.for(on("mysql", "mariadb"))("the application's mysql2 pool on $name", (database) => {
  const configurations = {
    "as it comes": {},
    "with latin1, ANSI_QUOTES and NO_BACKSLASH_ESCAPES": {
      charset: "latin1_swedish_ci",
      setUp: "set sql_mode = 'ANSI,NO_BACKSLASH_ESCAPES,STRICT_ALL_TABLES', wait_timeout = 777",
    },
    "with other shapes of row": {
      rowsAsArray: true,
      namedPlaceholders: true,
      supportBigNumbers: true,
      bigNumberStrings: true,
      typeCast: (field) => field.string("latin1"),
    },
    "without FOUND_ROWS": { flags: "-FOUND_ROWS" },
    "with the binary character set": { charset: "binary" },
    "with sql_safe_updates": { setUp: "set sql_safe_updates = 1" },
    "with completion_type CHAIN": { setUp: "set completion_type = 'CHAIN'" },
    "with completion_type RELEASE": { setUp: "set completion_type = 'RELEASE'" },
    ...(database.name === "mariadb" && {
      "in Oracle's mode": { setUp: "set sql_mode = 'ORACLE,EMPTY_STRING_IS_NULL'" },
    }),
    "with autocommit off, at SERIALIZABLE": {
      setUp: `set autocommit = 0, ${database.name === "mysql" ? "transaction_isolation" : "tx_isolation"} = 'SERIALIZABLE'`,
    },
  };
  const names = `wait_timeout, net_write_timeout, innodb_lock_wait_timeout, autocommit, sql_mode, time_zone, sql_safe_updates,
    character_set_client, collation_connection, ${database.name === "mysql" ? "transaction_isolation, transaction_read_only" : "tx_isolation, tx_read_only"}`;
  const settings = `select ${names.replace(/\w+/g, "@@$&")}`;

  test.for(Object.keys(configurations))("%s", async (name) => {
    const { setUp, ...configuration } = configurations[name];
    const store = await storeFor(database);
    const pool = mysql.createPool({ uri: store.url, connectionLimit: 1, ...configuration });
    onTestFinished(() => pool.promise().end());
    if (setUp) pool.on("connection", (connection) => connection.query(setUp));
    const given = setUp ? pool : pool.promise();
    await expectGoodGuest(store, adapters.mysql({ pool: given }), async () => [
      (await pool.promise().query(settings))[0],
      (await pool.promise().query("select connection_id()"))[0],
    ]);

    const client = clientOn(adapters.mysql({ pool: given }));
    const tx = await pool.promise().getConnection();
    await tx.query("start transaction");
    await client.enqueue(note, 1, { tx, strand: "s", singleton: "k" });
    await client.pipelines.start(definePipeline("flow").start(note), 1, { tx });
    await tx.query("commit and no chain no release");
    tx.release();
    expect(await client.jobs.count({ strand: "s" })).toBe(1);
  });

  test("a connection that came back inside a transaction takes no job down with it", async () => {
    const store = await storeFor(database);
    const pool = mysql.createPool({ uri: store.url, connectionLimit: 1 }).promise();
    onTestFinished(() => pool.end());
    const client = await migrated(adapters.mysql({ pool }));
    await pool.query("begin");
    const { id } = await client.enqueue(note, 1);
    await pool.query("rollback");
    expect(await client.jobs.get(id)).toMatchObject({ state: "ready" });
  });
});

describe.for(on("sqlite"))("the application's Database", (database) => {
  test.for(["a file", "memory"])("in %s, with safe integers", async (place) => {
    const store = await storeFor(database);
    const db = new Database(place === "memory" ? ":memory:" : store.options.filename, { timeout: 1234 });
    onTestFinished(() => db.close());
    db.defaultSafeIntegers().pragma("synchronous = off");
    const observed = place === "memory" ? { backend: () => adapters.sqlite({ database: db }) } : store;
    await expectGoodGuest(observed, adapters.sqlite({ database: db }), () => [
      db.pragma("busy_timeout"),
      db.pragma("synchronous"),
      db.prepare("select 1").get(),
    ]);
  });
});

describe.for(databases)("$name", (database) => {
  const adapter = adapters[database.name];

  test("the application's knex is the source, whatever it does to names and results", async () => {
    const store = await storeFor(database);
    const knex = openKnex(database.name, store.url, {
      wrapIdentifier: (name, wrap) => wrap(name.toUpperCase()),
      postProcessResponse: () => "processed",
    });
    onTestFinished(() => knex.destroy());
    await expectGoodGuest(store, adapter({ knex }), () => knex.raw("select 1"));
    await until(() => expect(knex.client.pool.numUsed()).toBe(0));
  });

  test("two queues share a database under different names", async () => {
    const store = await storeFor(database);
    const longest = "order_".padEnd(32, "x");
    const [options, table] =
      database.name === "postgres"
        ? [{ schema: longest }, `${longest}.jobs_v3`]
        : [{ tablePrefix: longest }, `${longest}jobs_v3`];
    const [usual, other] = [await migrated(store.backend()), await migrated(store.backend(options))];
    await exercise(other);
    await other.enqueue(note, 1);
    expect(await usual.jobs.count({ name: "note" })).toBe(0);
    expect(await run(store.url, `select id from ${table}`)).toHaveLength(1);
  });
});

// Each waits out a limit of several seconds, so they run side by side.
test.concurrent.for(databases)(
  "on $name, an enqueue without tx says so when the caller's transaction has the only connection",
  async (database, { expect, onTestFinished }) => {
    const store = await freshStore(database);
    const knex = openKnex(database.name, store.url, { pool: { min: 0, max: 1 } });
    const client = createClient({ backend: adapters[database.name]({ knex }), logger: quiet });
    onTestFinished(async () => {
      await client.close();
      await knex.destroy();
      await store.destroy();
    });
    await client.migrate();
    await knex.raw("create table orders (id int)");
    const forgetful = knex.transaction(async (trx) => {
      await trx("orders").insert({ id: 1 });
      await client.enqueue(note, 1);
    });
    await expect(forgetful).rejects.toThrow("inside a transaction, pass that as { tx }");
    expect(await client.jobs.count({ name: "note" })).toBe(0);
  },
);
