import { defineJob } from "@strandwork/core";
import { describe, expect, onTestFinished, test } from "vitest";
import { connect } from "../../bench/lib/session.js";
import { databases } from "../support/databases.js";
import { migrated, on, run, storeFor, until } from "./support.js";

const job = defineJob({ name: "job", delay: "1h", run() {} });

async function setUp(database, jobs = [job]) {
  const store = await storeFor(database);
  const client = await migrated(store.backend());
  const table = database.name === "postgres" ? "strandwork.inbox" : "strandwork_inbox";
  return {
    store,
    client,
    table,
    insert: (values) => run(store.url, `insert into ${table} (name, payload) values ${values}`),
    work: (options) => client.startWorker({ jobs, ...options }),
    payloads: async () => (await client.jobs.list()).map(({ payload }) => payload),
  };
}

describe.each(databases)("on $name", (database) => {
  test("the inbox takes the database's own JSON values, and refuses a name that no job could have", async () => {
    const { insert, work, payloads, client } = await setUp(database);
    const values = {
      postgres: ["json_build_object('a', 'é🙂')", `'{"a": "é🙂"}'::jsonb`],
      sqlite: ["json_object('a', 'é🙂')", `cast('{"a": "é🙂"}' as blob)`],
    }[database.name] ?? ["json_object('a', 'é🙂')", `'{"a": "é🙂"}'`];
    for (const value of values) await insert(`('job', ${value})`);
    await insert("('job', null), ('JOB', '1'), ('job ', '2')");
    for (const name of ["", "é".repeat(128)]) await expect(insert(`('${name}', '1')`)).rejects.toThrow(/constraint/i);
    await (await work()).idle();
    expect(await payloads()).toEqual([{ a: "é🙂" }, { a: "é🙂" }, undefined]);
    expect((await client.inbox.stats()).map(({ name }) => name)).toEqual(["JOB", "job "]);
  });

  test("an inbox row that changes while its schema runs is read again", async () => {
    const validate = async (value) => {
      if (value === 1) await run(store.url, `update ${table} set payload = '2'`);
      return { value };
    };
    const checked = defineJob({ name: "job", delay: "1h", schema: { "~standard": { validate } }, run() {} });
    const { store, table, insert, work, payloads } = await setUp(database, [checked]);
    await insert("('job', '1')");
    await (await work()).idle();
    expect(await payloads()).toEqual([2]);
  });

  test.skipIf(database.name === "sqlite")("an inbox row that an application has locked holds up no other", async () => {
    const { store, table, insert, work, payloads } = await setUp(database);
    await insert("('job', '1'), ('job', '2')");
    const session = await connect(store.url);
    onTestFinished(() => session.end());
    await session.query("begin");
    await session.query(`delete from ${table} where id = 1`);
    const worker = await work();
    await worker.idle();
    expect(await payloads()).toEqual([2]);
    await session.query("rollback");
    await worker.idle();
    expect(await payloads()).toEqual([2, 1]);
  });
});

test.each(on("postgres"))("on $name, a new inbox row wakes a worker that would not poll", async (database) => {
  const { store, insert, work, payloads } = await setUp(database);
  const worker = await work({ pollInterval: "1h" });
  const listening =
    "select 1 from pg_stat_activity where datname = current_database() and query ~ '^(listen|select 1$)'";
  await until(async () => expect(await run(store.url, listening)).toHaveLength(1));
  await worker.idle();
  await insert("('job', '1')");
  await until(async () => expect(await payloads()).toEqual([1]));
});
