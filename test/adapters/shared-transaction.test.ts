// The application's own statements, in the transaction that an enqueue is using.
import { createClient } from "@strandwork/core";
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { freshStore, onePerAdapter } from "../support/databases.js";
import { libraries } from "./libraries.js";
import { clientOn, note, quiet, run } from "./support.js";

const briefLockWaits = { postgres: "set local lock_timeout = 100", mysql: "set innodb_lock_wait_timeout = 1" };

describe.for(onePerAdapter)("$name", (database) => {
  let store: Awaited<ReturnType<typeof freshStore>>;
  let client: ReturnType<typeof createClient>;
  beforeAll(async () => {
    store = await freshStore(database);
    client = createClient({ backend: store.backend(), logger: quiet });
    await client.migrate();
    await run(store.url, "create table orders (id int primary key)");
  });
  afterAll(async () => {
    await client?.close();
    await store?.destroy();
  });
  beforeEach(async () => {
    await run(store.url, "delete from orders");
    await client.jobs.destroy({ name: "note" });
  });

  const all = Object.keys(libraries[database.name]);
  const orders = async () => (await run(store.url, "select id from orders order by id")).map(({ id }) => id);

  async function open(library) {
    const opened = await libraries[database.name][library](store.url);
    onTestFinished(opened.close);
    return opened.transaction;
  }

  /** Inserts one order after another until `call` is over, and gives those that were reported to be written. */
  async function ordersDuring(call, execute) {
    let over = false;
    const done = Promise.allSettled([call]).then(() => {
      over = true;
    });
    const written = [];
    for (let id = 0; !over; id++) {
      try {
        await execute(`insert into orders values (${id})`);
        written.push(id);
      } catch (error) {
        // PostgreSQL refuses every statement between one that fails and the rollback to its savepoint.
        expect((error.cause ?? error).code).toBe("25P02");
      }
    }
    await done;
    return written;
  }

  test.for(all)("with %s, an enqueue undoes no write that is sent meanwhile", async (library) => {
    const transaction = await open(library);
    const kinds = [{}, { singleton: "a" }, { strand: "a" }, { delay: 1 }];
    const { pending, written } = await transaction(async (tx, execute) => {
      const pending = Promise.all(kinds.map((options, n) => client.enqueue(note, n, { tx, ...options })));
      return { pending, written: await ordersDuring(pending, execute) };
    });
    expect(await orders()).toEqual(written);
    for (const [n, { id }] of (await pending).entries())
      expect(await client.jobs.get(id)).toMatchObject({ payload: n });
  });

  test.runIf(database.name === "sqlite")("nor does one that fails before it has written", async () => {
    const transaction = await open("Kysely");
    const elsewhere = clientOn(store.backend({ tablePrefix: "absent_" }));
    const written = await transaction(async (tx, execute) => {
      const pending = elsewhere.enqueue(note, 1, { tx, singleton: "a" });
      const written = await ordersDuring(pending, execute);
      await expect(pending).rejects.toMatchObject({ name: "SchemaError" });
      return written;
    });
    expect(await orders()).toEqual(written);
  });

  if (database.name === "sqlite") return;

  test.for([all[0], "Kysely", "the query shape"])(
    "with %s, nor does one that gives up waiting for a key",
    async (library) => {
      const [holder, transaction] = [await open(all[0]), await open(library)];
      const written = await holder(async (held) => {
        await client.enqueue(note, "held", { tx: held, singleton: "a" });
        return transaction(async (tx, execute) => {
          await execute(briefLockWaits[database.name] ?? briefLockWaits.mysql);
          const pending = client.enqueue(note, "late", { tx, singleton: "a" });
          const written = await ordersDuring(pending, execute);
          await expect(pending).rejects.toMatchObject({ name: "ConflictError" });
          await execute("insert into orders values (-1)");
          return [-1, ...written];
        });
      });
      expect(await orders()).toEqual(written);
      expect(await client.jobs.list({ name: "note" })).toMatchObject([{ payload: "held" }]);
    },
  );

  test.runIf(database.name === "postgres")("a transaction that the application has failed stays failed", async () => {
    const transaction = await open("pg");
    await transaction(async (tx, execute) => {
      await execute("insert into orders values (1)");
      const outcomes = await Promise.allSettled([
        client.enqueue(note, 1, { tx, singleton: "a" }),
        execute("insert into orders values (1)"),
      ]);
      expect(outcomes).toMatchObject([{ reason: { code: "25P02" } }, { reason: { code: "23505" } }]);
    });
    expect(await orders()).toEqual([]);
  });
});
