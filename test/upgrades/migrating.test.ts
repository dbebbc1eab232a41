// The migration to format 3 itself.
import { defineJob } from "@strandwork/core";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { openKnex } from "../adapters/libraries.js";
import { startProgram } from "../adapters/support.js";
import { databases } from "../support/databases.js";
import { inEachFormat, loadKeptStore } from "./load.js";

const task = defineJob({ name: "task" });
const keptAsTheyAre = ["migrations", "inbox"];
const movedTables = (store) => store.tables.filter((name) => ![...keptAsTheyAre, "additions"].includes(name));

/** These hold something else in format 3. */
const rewritten = ["singletons.name"];
const renamed = { idempotency_keys: "unscoped_keys" };

/** Gives a function that checks that every row of the store is still there, once, with every value that it had. */
async function noteRows(store) {
  const texts = (table, rows, columns) =>
    rows
      .map((row) => JSON.stringify(columns.map((name) => rewritten.includes(`${table}.${name}`) || row[name])))
      .sort();
  const before = await Promise.all(movedTables(store).map(async (table) => [table, await store.rowsOf(table)]));
  return async () => {
    for (const [table, rows] of before) {
      const columns = Object.keys(rows[0] ?? {});
      const found = texts(table, await store.rowsOf(`${renamed[table] ?? table}_v3`), columns);
      // The migration adds rows of its own to these.
      if (["admission", "counters", "nudges"].includes(table))
        expect(found, table).toEqual(expect.arrayContaining(texts(table, rows, columns)));
      else expect(found, table).toEqual(texts(table, rows, columns));
    }
  };
}

/** Enough for several batches. */
async function addJobs({ execute, prefix }) {
  const columns = "created_at, run_at, stage, queue, name, tag, payload";
  await execute(`insert into ${prefix}jobs (${columns}) values (1, 1, 5, 'bulk', 'task', 'task', '1')`);
  for (let i = 0; i < 12; i++)
    await execute(`insert into ${prefix}jobs (${columns}) select ${columns} from ${prefix}jobs where queue = 'bulk'`);
}

describe.each(inEachFormat(databases))("migrating from format $format on $name", (database) => {
  test("is refused under an older worker, which it names, and changes nothing", async () => {
    const store = await loadKeptStore(database);
    const [{ name }] = await store.rowsOf("workers");
    const setLease = (end) => store.execute(`update ${store.prefix}workers set expires_at = ${end}`, "workers");
    await setLease(Date.now() + 600_000);
    const client = store.connect();
    await expect(client.migrate()).rejects.toMatchObject({
      code: "schema",
      message: expect.stringContaining(String(name)),
    });
    expect(await store.rowsOf("migrations")).toEqual([{ id: 1 }]);
    expect(await store.rowsOf("jobs")).not.toEqual([]);
    await setLease(0);
    await client.migrate();
    expect(await client.backend.migrationStatus()).toEqual({ current: 3, latest: 3 });
  });

  test("moves every row in batches, draws no id again, and leaves an older process nothing to write to", async () => {
    const store = await loadKeptStore(database);
    const { execute, prefix } = store;
    await addJobs(store);
    const highest = Math.max(...(await store.rowsOf("jobs")).map(({ id }) => Number(id)));
    await execute(`delete from ${prefix}jobs where id = ${highest}`);
    const expectSameRows = await noteRows(store);
    const progress = [];
    const client = store.connect();
    await client.migrate({ onProgress: (one) => progress.push(one) });
    await expectSameRows();
    const { total } = progress[0];
    expect(progress.at(-1)).toEqual({ moved: total, total });
    expect(Math.max(...progress.map(({ moved }, i) => moved - (progress[i - 1]?.moved ?? 0)))).toBeLessThan(total / 2);
    expect(Number((await client.enqueue(task, 1)).id)).toBeGreaterThan(highest);

    for (const table of store.tables.filter((name) => !keptAsTheyAre.includes(name)))
      await expect(execute(`delete from ${prefix}${table}`), table).rejects.toThrow(/exist|no such table/);
    const heartbeat = `insert into ${prefix}workers (name, started_at, seen_at, expires_at) values ('old', 1, 1, 1)`;
    await expect(execute(heartbeat, "workers")).rejects.toThrow(/exist|format 3/);
    if (database.name === "postgres")
      await expect(execute("select strandwork.enqueue('q', 'n', 't', 0, null, '1')")).rejects.toThrow("does not exist");
    // One that starts refuses any entry above 1.
    expect(await store.rowsOf("migrations")).toContainEqual({ id: 3 });
  });

  test("by the printed SQL moves every row too", async () => {
    const store = await loadKeptStore(database);
    // Only the migration itself reaches SQLite's second file, whose leases have all run out.
    if (database.name === "sqlite") store.tables = store.tables.filter((name) => name !== "workers");
    const expectSameRows = await noteRows(store);
    const client = store.connect();
    const knex = openKnex(database.name, store.url);
    onTestFinished(() => knex.destroy());
    await knex.transaction(async (one) => {
      for (const statement of client.backend.migrationSql(database.format)) await one.raw(statement);
    });
    await expectSameRows();
    expect(await client.enqueue(task, 1)).toMatchObject({ outcome: "inserted" });
  });
});

describe.each(databases)("migrating on $name", (database) => {
  test("can be killed anywhere, and the inbox takes rows throughout", async () => {
    const store = await loadKeptStore({ ...database, format: 2 });
    await addJobs(store);
    const expectSameRows = await noteRows(store);
    const fatal = [
      "^(alter|rename) table \\S*workers",
      "^create table \\D*nudges",
      "^delete from \\S*jobs_moving\\S* where id > ",
      "^drop table \\S*jobs_moving",
      "^insert into \\S*steps_v3",
      "^insert into \\S*migrations\\S* \\(id\\) select 3",
    ];
    for (const statement of fatal) {
      expect(await startProgram("dying-migrator", [store.url, statement]).ended, statement).toBe("SIGKILL");
      await expect(store.connect().enqueue(task, 1)).rejects.toMatchObject({ name: "SchemaError" });
      await store.execute(`insert into ${store.prefix}inbox (name, payload) values ('work', '1')`);
    }
    await Promise.all([store.connect().migrate(), store.connect().migrate(), store.connect().migrate()]);
    await expectSameRows();
    expect(await store.rowsOf("inbox")).toHaveLength(1 + fatal.length);
  });
});

describe.each(databases.filter(({ name }) => name === "postgres"))("migrating on $name", (database) => {
  test("waits for no transaction that writes to the inbox, and keeps each role's rights", async () => {
    const store = await loadKeptStore({ ...database, format: 2 });
    await store.execute(
      "grant select, insert on strandwork.jobs to pg_monitor; grant select on strandwork.locks to public",
    );
    const application = new pg.Client(store.url);
    await application.connect();
    onTestFinished(() => application.end());
    await application.query("begin; insert into strandwork.inbox (name) values ('work')");
    await store.connect().migrate();
    await application.query("commit");
    const may = (role, table, right) => `has_table_privilege('${role}', 'strandwork.${table}_v3', '${right}')`;
    const rights = [
      may("pg_monitor", "jobs", "insert"),
      may("public", "locks", "select"),
      may("pg_monitor", "jobs", "delete"),
      may("pg_monitor", "steps", "select"),
    ];
    expect((await application.query(`select array[${rights}] as may`)).rows[0].may).toEqual([true, true, false, false]);
  });

  test("leaves alone an application's table that has the name of one that its format lacked", async () => {
    const store = await loadKeptStore({ ...database, format: 1 });
    await store.execute("create table strandwork.events (id int); insert into strandwork.events values (7)");
    await store.connect().migrate();
    expect(await store.rowsOf("events")).toEqual([{ id: 7 }]);
  });
});
