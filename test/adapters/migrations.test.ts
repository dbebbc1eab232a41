import { describe, expect, onTestFinished, test } from "vitest";
import { onePerAdapter } from "../support/databases.js";
import { openKnex } from "./libraries.js";
import { clientOn, exercise, migrated, note, run, startProgram, storeFor, until } from "./support.js";

describe.for(onePerAdapter)("$name", (database) => {
  const versions = database.name === "postgres" ? "strandwork.migrations" : "strandwork_migrations";

  async function expectEveryCallRefused(store, advice) {
    const client = clientOn(store.backend());
    const refusal = { name: "SchemaError", message: expect.stringContaining(advice) };
    const knex = openKnex(database.name, store.url);
    onTestFinished(() => knex.destroy());
    await expect(client.enqueue(note, 1)).rejects.toMatchObject(refusal);
    await expect(knex.transaction((tx) => client.enqueue(note, 1, { tx }))).rejects.toMatchObject(refusal);
    await expect(client.jobs.get("1")).rejects.toMatchObject(refusal);
    await expect(client.startWorker({ jobs: [note.withHandler(() => {})] })).rejects.toMatchObject(refusal);
    expect(await client.backend.diagnose()).toContainEqual({
      check: "schema",
      level: "error",
      message: refusal.message,
    });
    return client;
  }

  test("a missing schema and a newer one each say what to do", async () => {
    const store = await storeFor(database);
    const client = await expectEveryCallRefused(store, "client.migrate()");
    await client.migrate();
    expect(await client.enqueue(note, 1)).toMatchObject({ outcome: "inserted" });

    await run(store.url, `insert into ${versions} (id) values (999)`);
    const older = await expectEveryCallRefused(store, "Upgrade Strandwork");
    await expect(older.migrate()).rejects.toThrow("format 999");
  });

  test("a later release's migration that only adds something is stepped over", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    await run(store.url, `insert into ${versions} (id) values (1000)`);
    await exercise(await migrated(store.backend()));
    const { current, latest } = await client.backend.migrationStatus();
    expect(current).toBe(latest);
  });

  test("the printed SQL makes a working queue, and can be run twice", async () => {
    const store = await storeFor(database);
    const client = clientOn(store.backend());
    const statements = client.backend.migrationSql(0);
    const knex = openKnex(database.name, store.url);
    onTestFinished(() => knex.destroy());
    for (const statement of [...statements, ...statements]) await knex.raw(statement);
    const { current, latest } = await client.backend.migrationStatus();
    expect(current).toBe(latest);
    expect(client.backend.migrationSql(latest)).toEqual([]);
    await exercise(client);
  });

  test("ten processes migrate an empty database at once", async () => {
    const store = await storeFor(database);
    const migrators = Array.from({ length: 10 }, () => startProgram("migrator", []));
    await until(() => expect(migrators.map(({ reports }) => reports[0])).toEqual(Array(10).fill("ready")));
    for (const { child } of migrators) child.stdin.end(store.url);
    expect(await Promise.all(migrators.map(({ ended }) => ended))).toEqual(Array(10).fill(0));
    for (const { reports } of migrators) expect(reports[1].current).toBe(reports[1].latest);
    expect(await run(store.url, `select id from ${versions}`)).toEqual([{ id: 3 }]);
  });

  test("a migration that was killed between statements is finished by the next", async () => {
    const store = await storeFor(database);
    for (const fatal of ["^create table \\D*nudges", "^insert into \\S*migrations"]) {
      expect(await startProgram("dying-migrator", [store.url, fatal]).ended).toBe("SIGKILL");
      await expect(clientOn(store.backend()).enqueue(note, 1)).rejects.toMatchObject({ name: "SchemaError" });
    }
    await exercise(await migrated(store.backend()));
  });
});
