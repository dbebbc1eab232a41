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
    await expect(insert(`('${"é".repeat(128)}', '1')`)).rejects.toThrow(/constraint|too long/i);
    if (["postgres", "sqlite"].includes(database.name))
      await expect(insert("('', '1')")).rejects.toThrow(/constraint/i);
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

/** Makes the database refuse the rows of `table` for which `condition` holds. Gives the function that undoes that. */
async function forbid(database, store, table, condition) {
  const name = `strandwork${database.name === "postgres" ? "." : "_"}${table}_v3`;
  const [add, drop] =
    database.name === "sqlite"
      ? [
          `create trigger no_${table} before insert on ${name} when new.${condition} begin select raise(abort, 'no_${table}'); end`,
          `drop trigger no_${table}`,
        ]
      : [
          `alter table ${name} add constraint no_${table} check (not (${condition}))`,
          `alter table ${name} drop constraint no_${table}`,
        ];
  await run(store.url, add);
  return () => run(store.url, drop);
}

describe.each(databases)("on $name", (database) => {
  test("an inbox row whose job the database refuses fails alone, with its payload", async () => {
    const { store, insert, work, client } = await setUp(database);
    await forbid(database, store, "jobs", "payload = '13'");
    await insert("('job', '1'), ('job', '13'), ('job', '2'), ('job', '3')");
    await (await work()).idle();
    expect(await client.jobs.list()).toMatchObject([
      { payload: 1, state: "scheduled" },
      {
        payload: 13,
        state: "failed",
        errors: [{ code: "inbox_refused", message: expect.stringContaining("no_jobs") }],
      },
      { payload: 2, state: "scheduled" },
      { payload: 3, state: "scheduled" },
    ]);
  });

  test("an inbox row that cannot even fail stays, is diagnosed, and holds up no other", async () => {
    const { store, insert, work, client, payloads } = await setUp(database);
    const allow = await forbid(database, store, "jobs", "payload = '13'");
    await forbid(database, store, "finished_jobs", "payload = '13'");
    await insert("('job', '13'), ('job', '2')");
    const worker = await work({ lease: "3s" });
    const stalls = async () => (await client.diagnose()).filter(({ kind }) => kind === "inboxStalled");
    await until(async () => expect(await payloads()).toEqual([2]));
    await until(async () =>
      expect(await stalls()).toMatchObject([
        { level: "error", name: "job", message: expect.stringMatching(/row 1 .*no_finished_jobs/) },
      ]),
    );
    await allow();
    await worker.idle();
    expect(await payloads()).toEqual([2, 13]);
    expect(await stalls()).toEqual([]);
  });
});

test.each(on("sqlite"))("on $name, an inbox row that is not UTF-8 fails", async (database) => {
  const { insert, work, client } = await setUp(database);
  await insert("('job', x'22e922')");
  await (await work()).idle();
  expect(await client.jobs.list()).toMatchObject([{ errors: [{ message: expect.stringContaining("not UTF-8") }] }]);
});
