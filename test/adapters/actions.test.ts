import mysql from "mysql2/promise";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { databases } from "../support/databases.js";
import { expectActionsToJoin, expectOthersEnqueuePassedOver } from "./actions.js";
import { bracket, libraries } from "./libraries.js";
import { adapters, migrated, note, servers, storeFor } from "./support.js";

describe.for(databases)("$name", (database) => {
  async function open(library, url) {
    const { transaction, close } = await libraries[database.name][library](url);
    onTestFinished(close);
    return (work) => transaction((tx) => work(() => tx));
  }

  test.for(Object.keys(libraries[database.name]))("actions join a transaction of %s", async (library) => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const transaction = await open(library, store.url);
    await expectActionsToJoin(client, transaction);
    if (database.name !== "sqlite")
      await expectOthersEnqueuePassedOver(client, transaction, await open(library, store.url));
  });

  test("an action in a transaction takes 10,000 jobs, and refuses more", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    const transaction = await open(Object.keys(libraries[database.name])[0], store.url);
    await client.enqueueMany(Array(10_000).fill({ job: note }));
    await client.enqueue(note, 0, { queue: "other" });
    await transaction(async (tx) => {
      const refusal = { name: "ValidationError", message: expect.stringContaining("at most 10000 jobs") };
      await expect(client.jobs.cancel({ all: true }, { tx: tx() })).rejects.toMatchObject(refusal);
      expect(await client.jobs.cancel({ queue: "default" }, { tx: tx() })).toBe(10_000);
    });
    expect(await client.jobs.count({ state: "cancelled" })).toBe(10_000);
  });
});

test.for(servers)("on $name, actions join a transaction that has the pool's only connection", async (database) => {
  const { url } = await storeFor(database);
  const onPostgres = database.name === "postgres";
  const pool = onPostgres
    ? new pg.Pool({ connectionString: url, max: 1 })
    : mysql.createPool({ uri: url, connectionLimit: 1 });
  onTestFinished(() => pool.end());
  const client = await migrated(adapters[database.name]({ pool }));
  await expectActionsToJoin(client, async (work) => {
    const connection = await (onPostgres ? pool.connect() : pool.getConnection());
    const execute = (text) => connection.query(text);
    return bracket(execute, () => connection, work).finally(() => connection.release());
  });
});
