import { fromDrizzle, fromKysely } from "@strandwork/adapter-postgres";
import { createClient, defineJob, definePipeline } from "@strandwork/core";
import { drizzle as drizzleMysql } from "drizzle-orm/mysql2";
import { drizzle } from "drizzle-orm/node-postgres";
import { Kysely, PostgresDialect } from "kysely";
import mysql from "mysql2";
import pg from "pg";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { databases, freshStore } from "../support/databases.js";
import { createContested, loseDeadlock } from "./deadlock.js";
import { libraries, openKnex } from "./libraries.js";
import { awkwardText, clientOn, note, run, until } from "./support.js";

const step = defineJob({ name: "step", run: (input) => input });
const flow = definePipeline("flow").start(step);
const payload = { text: awkwardText };

async function enqueueEveryKind(client, tx) {
  const limited = { concurrency: { key: awkwardText, enqueueLimit: 1 } };
  const results = [
    await client.enqueue(note, payload, { tx }),
    ...(await client.enqueueMany(Array(3).fill({ job: note, payload }), { tx })),
    // At once, so that their statements would interleave if nothing kept them apart.
    ...(await Promise.all([1, 2].map(() => client.enqueue(note, payload, { tx, strand: awkwardText })))),
    await client.enqueue(note, payload, { tx, singleton: awkwardText }),
    await client.enqueue(note, payload, { tx, ...limited }),
  ];
  expect(await client.enqueue(note, payload, { tx, singleton: awkwardText, onConflict: "patient" })).toMatchObject({
    id: results[6].id,
    outcome: "dropped",
  });
  expect(await client.enqueue(note, payload, { tx, ...limited })).toMatchObject({ outcome: "rejected" });
  return { ids: results.map(({ id }) => id), pipeline: await client.pipelines.start(flow, payload, { tx }) };
}

describe.for(databases)("$name", (database) => {
  let store: Awaited<ReturnType<typeof freshStore>>;
  beforeAll(async () => {
    store = await freshStore(database);
    const client = createClient({ backend: store.backend() });
    await client.migrate().finally(() => client.close());
    await run(store.url, "create table orders (id int)");
    await createContested(store.url);
  });
  afterAll(() => store?.destroy());

  async function open(library) {
    const opened = await libraries[database.name][library](store.url);
    onTestFinished(opened.close);
    return opened;
  }

  test.for(Object.keys(libraries[database.name]))("with %s, jobs exist if and only if it commits", async (library) => {
    const client = clientOn(store.backend());
    const { transaction } = await open(library);
    await run(store.url, "delete from orders");
    const pipelinesBefore = await client.pipelines.list();

    const undone = transaction(async (tx, execute) => {
      await execute("insert into orders values (1)");
      await enqueueEveryKind(client, tx);
      throw new Error("changed my mind");
    });
    await expect(undone).rejects.toThrow("changed my mind");
    expect(await client.jobs.count({ name: "note" })).toBe(0);
    expect(await client.pipelines.list()).toEqual(pipelinesBefore);

    const { ids, pipeline } = await transaction(async (tx, execute) => {
      const written = await enqueueEveryKind(client, tx);
      await execute("insert into orders values (2)");
      expect(await client.jobs.count({ name: "note" })).toBe(0);
      return written;
    });
    expect(await run(store.url, "select id from orders")).toEqual([{ id: 2 }]);

    const ran = {};
    const record = note.withHandler((given, ctx) => {
      ran[ctx.id] = given;
    });
    await client.startWorker({ jobs: [record], pipelines: [flow], pollInterval: 20 });
    expect(await client.pipelines.wait(pipeline.id)).toMatchObject({ status: "completed", output: payload });
    await until(async () => expect(await client.jobs.count({ name: "note" })).toBe(0));
    expect(ran).toEqual(Object.fromEntries(ids.map((id) => [id, payload])));
  });

  async function expectRefused(tx, message) {
    const client = clientOn(store.backend());
    const refusal = { name: "ValidationError", field: "tx", message: expect.stringMatching(message) };
    await expect(client.enqueue(note, 1, { tx })).rejects.toMatchObject(refusal);
    await expect(client.enqueue(note, 1, { tx, singleton: "a" })).rejects.toMatchObject(refusal);
    await expect(client.pipelines.start(flow, 1, { tx })).rejects.toMatchObject(refusal);
    expect(await client.jobs.count({ name: "note" })).toBe(0);
  }

  test("what is no transaction is refused as tx", async () => {
    await expectRefused(null, /expected a transaction/);
    await expectRefused({}, /or an object with query\(text, values\)/);
    await expectRefused({ query: async () => [] }, /must resolve to \{ rows \}/);
    await expectRefused(new Kysely({ dialect: new PostgresDialect({}) }), /fromKysely/);
    await expectRefused(drizzle.mock(), /fromDrizzle/);
  });

  test("a knex instance, and a knex transaction that has ended, are refused as tx", async () => {
    const db = openKnex(database.name, store.url);
    onTestFinished(() => db.destroy());
    await expectRefused(db, /knex instance and not a transaction/);
    const trx = await db.transaction();
    await trx.commit();
    await expectRefused(trx, /has already ended/);
  });

  test("a query object is refused once its transaction has ended", async () => {
    const { transaction } = await open("the query shape");
    const tx = await transaction((tx) => tx);
    await expectRefused(tx, /in no transaction/);
    // The check has left none open.
    await transaction(() => {});
  });

  test("the driver's connection is refused once its transaction has ended", async () => {
    const { transaction } = await open(Object.keys(libraries[database.name])[0]);
    await expectRefused(await transaction((tx) => tx), /in no transaction/);
  });

  test.for([
    ["bare rows, as TypeORM's manager gives", (result) => result.rows],
    ["rows as arrays", (result) => ({ rows: result.rows.map(Object.values) })],
    ["no rows", () => ({ rows: [] })],
  ])("a query that gives %s is refused before it has written", async ([, reshape]) => {
    const client = clientOn(store.backend());
    // The first call checks the schema, which would meet the wrong shape first.
    await client.jobs.count();
    const { transaction } = await open("the query shape");
    await transaction(async (working) => {
      const tx = { query: async (text, values) => reshape(await working.query(text, values)) };
      await expect(client.enqueue(note, 1, { tx })).rejects.toThrow("must resolve to { rows }");
      await expect(client.enqueue(note, 1, { tx, singleton: "a" })).rejects.toThrow("must resolve to { rows }");
    });
    expect(await client.jobs.count({ name: "note" })).toBe(0);
  });

  test("a query that gives no array for a write is believed", async () => {
    const client = clientOn(store.backend());
    const { transaction } = await open("the query shape");
    await transaction(async (working) => {
      const query = async (text, values) => {
        const { rows } = await working.query(text, values);
        return { rows: rows.length ? rows : { affectedRows: 1 } };
      };
      await client.enqueue(note, 1, { tx: { query } });
      await client.enqueue(note, 1, { tx: { query }, singleton: "a" });
    });
    expect(await client.jobs.destroy({ name: "note" })).toBe(2);
  });

  test("another driver's connection is refused", async () => {
    if (database.name !== "postgres") await expectRefused(new pg.Client(), /belongs to pg/);
    else await expectRefused(mysql.createPool({}), /belongs to mysql2/);
  });

  if (database.name === "sqlite") return;

  test("a pool is refused as tx", async () => {
    const pool =
      database.name === "postgres"
        ? new pg.Pool({ connectionString: store.url })
        : mysql.createPool(store.url).promise();
    onTestFinished(() => pool.end());
    await expectRefused(pool, /this is a pool/);
  });

  test.for(["the query shape", "Drizzle"])("%s is refused once its transaction has ended", async (library) => {
    const { transaction } = await open(library);
    await expectRefused(await transaction((tx) => tx), /in no transaction|already ended/);
  });

  test("an ended Drizzle transaction is refused while another has its connection", async () => {
    const db =
      database.name === "postgres"
        ? drizzle(new pg.Pool({ connectionString: store.url, max: 1 }))
        : drizzleMysql(mysql.createPool({ uri: store.url, connectionLimit: 1 }).promise());
    onTestFinished(() => db.$client.end());
    const wrapped = await db.transaction(async (tx) => fromDrizzle(tx));
    const [outer, nested] = await db.transaction(async (tx) => {
      fromDrizzle(tx);
      return [tx, await tx.transaction(async (inner) => inner)];
    });
    // Enough of them that some begin and end within one millisecond.
    const brief = [];
    while (brief.length < 50) brief.push(await db.transaction(async (tx) => fromDrizzle(tx)));
    const client = clientOn(store.backend());
    await db.transaction(async (tx) => {
      for (const ended of brief) await expect(client.enqueue(note, 1, { tx: ended })).rejects.toThrow("already ended");
      for (const ended of [wrapped, fromDrizzle(outer), fromDrizzle(nested)])
        await expectRefused(ended, /already ended/);
      await tx.transaction((inner) => client.enqueue(note, 1, { tx: fromDrizzle(inner) }));
    });
    expect(await clientOn(store.backend()).jobs.destroy({ name: "note" })).toBe(1);
  });

  test("an enqueue keeps its place among the statements that are queued on its connection", async () => {
    const client = clientOn(store.backend());
    await client.jobs.count();
    const { transaction } = await open(Object.keys(libraries[database.name])[0]);
    const [tx, execute] = await transaction((...given) => given);
    const enqueue = (options) =>
      client.enqueue(note, 1, { tx, ...options }).then(
        ({ outcome }) => outcome,
        ({ code }) => code,
      );

    await execute("begin");
    expect((await Promise.all([execute("rollback"), enqueue()]))[1]).toBe("invalid");
    await execute("begin");
    // Which of the two depends on whether its first write came before the rollback.
    const [overtaken] = await Promise.all([enqueue({ singleton: "a" }), execute("rollback")]);
    expect(["unknown_outcome", "invalid"]).toContain(overtaken);
    expect(await client.jobs.count({ name: "note" })).toBe(0);
    await execute("begin");
    expect((await Promise.all([enqueue(), execute("commit")]))[0]).toBe("inserted");
    expect(await client.jobs.destroy({ name: "note" })).toBe(1);
  });

  if (database.name !== "postgres") {
    test.for(Object.keys(libraries.mysql))(
      "with %s, an enqueue after a caught deadlock is refused",
      async (library) => {
        const client = clientOn(store.backend());
        const { transaction } = await open(library);
        let enqueued: unknown;
        const undone = transaction(async (tx, execute) => {
          await loseDeadlock(store.url, execute);
          enqueued = await client.enqueue(note, 1, { tx }).catch(() => "refused");
          throw new Error("changed my mind");
        });
        await expect(undone).rejects.toThrow("changed my mind");
        expect(enqueued).toBe("refused");
        expect(await client.jobs.count({ name: "note" })).toBe(0);
      },
    );

    test("a query that prepares its statements can enqueue", async () => {
      const client = clientOn(store.backend());
      const { transaction } = await open("mysql2 with promises");
      await transaction((connection) =>
        client.enqueue(note, 1, { tx: { query: async (text) => ({ rows: (await connection.execute(text))[0] }) } }),
      );
      expect(await client.jobs.destroy({ name: "note" })).toBe(1);
    });

    test("a connection that has gone back to its pool is refused, even with autocommit off", async () => {
      const pool = mysql.createPool(store.url).promise();
      onTestFinished(() => pool.end());
      const connection = await pool.getConnection();
      await connection.query("set autocommit = 0");
      connection.release();
      await expectRefused(connection, /gone back to its pool/);
    });
  }

  test("an enqueue inside a transaction, without tx, is committed on its own", async () => {
    const client = clientOn(store.backend());
    const { transaction } = await open("knex");
    const undone = transaction(async (_, execute) => {
      await execute("insert into orders values (3)");
      await client.enqueue(note, 1);
      throw new Error("changed my mind");
    });
    await expect(undone).rejects.toThrow("changed my mind");
    expect(await client.jobs.destroy({ name: "note" })).toBe(1);
  });
});

test("the wrappers refuse a database in place of its transaction", () => {
  expect(() => fromKysely(new Kysely({ dialect: new PostgresDialect({}) }))).toThrow("not a Kysely transaction");
  expect(() => fromDrizzle(drizzle.mock())).toThrow("not a Drizzle transaction");
});
