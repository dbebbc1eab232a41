// The migration to format 3 itself.
import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { join } from "node:path";
import { createClient, defineJob } from "@strandwork/core";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { backendFor } from "../../examples/backend.js";
import { query } from "../../scripts/servers/query.js";
import { startProgram } from "../adapters/support.js";
import { databases } from "../support/databases.js";
import { inEachFormat, loadKeptStore } from "./load.js";
import { noteRows } from "./same-rows.js";

const task = defineJob({ name: "task" });
const keptAsTheyAre = ["migrations", "inbox"];

/** Enough for several batches, both of the move and of the rewrite. Half are fair jobs that have had their turn. */
async function addJobs({ execute, insert, prefix }) {
  const plain = { created_at: 1, run_at: 1, stage: 5, queue: "bulk", name: "task", tag: "task", payload: "1" };
  const settings = {
    fairness: { tenant: "bulk", weight: 1 },
    keys: [{ key: "bulk", performLimit: 1 }],
    general: true,
    dueAt: 2,
    notes: [{ kind: "updated", at: 3, detail: "runAt" }],
  };
  const fair = { ...plain, run_at: 9, concurrency_key: "strandwork:line:fbulk", settings };
  await insert("jobs", plain, fair);
  const columns = Object.keys(fair);
  for (let i = 0; i < 11; i++)
    await execute(`insert into ${prefix}jobs (${columns}) select ${columns} from ${prefix}jobs where queue = 'bulk'`);
}

/** The store's URL for a new user, who has only what `grants` gives. */
async function userWith(database, store, grants) {
  const url = new URL(store.url);
  const user = `user_${randomBytes(6).toString("hex")}`;
  // MySQL would want TLS for a password.
  [url.username, url.password] = [user, database.name === "postgres" ? "secret" : ""];
  if (database.name === "postgres") {
    await store.execute(`create user ${user} password 'secret'; grant usage on schema strandwork to ${user}`);
    onTestFinished(() => store.execute(`drop owned by ${user}; drop user ${user}`));
  } else {
    // An anonymous account for localhost would come before one for any host.
    const accounts = [`${user}@'%'`, `${user}@localhost`];
    for (const account of accounts) await store.execute(`create user ${account}`);
    onTestFinished(() => store.execute(`drop user ${accounts}`));
    await store.execute(grants(accounts[1], url));
  }
  await store.execute(grants(user, url));
  return url.href;
}

function clientAt(url) {
  const client = createClient({ backend: backendFor(url) });
  onTestFinished(() => client.close());
  return client;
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

  test("by the printed SQL, and then by migrate, moves every row too", async () => {
    const store = await loadKeptStore(database);
    const expectSameRows = await noteRows(store);
    const client = store.connect();
    expect(client.backend.migrationSql(database.format).at(-1)).toMatch(/\n-- .*"strandwork migrate".*\n-- .*\n$/);
    await store.runPrinted();
    expect(await client.backend.migrationStatus()).toEqual({ current: database.format, latest: 3, rewriting: true });
    await expect(client.enqueue(task, 1)).rejects.toMatchObject({
      code: "schema",
      message: expect.stringMatching(/not finished.*strandwork migrate.*no right to create or change tables/),
    });
    const progress = [];
    await client.migrate({ onProgress: (one) => progress.push(one) });
    expect(progress.at(-1)).toEqual({ moved: progress[0].total, total: progress[0].total });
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
      ["^(alter|rename) table \\S*workers"],
      ["^create table \\D*nudges"],
      ["^delete from \\S*jobs_moving\\S* where id > "],
      ["^drop table \\S*jobs_moving"],
      ["^drop table \\S*tickets_moving"],
      ["^insert into \\S*steps_v3"],
      ["^update \\S*limits_v3"],
      ["^insert into \\S*state_v3.* select 'upgrade'"],
      ["^drop table \\S*additions"],
      // In the rewrite: before its first batch commits, in the middle of its second, and at each later table.
      ["^update \\S*state_v3"],
      ["^update \\S*state_v3", "2"],
      ["^insert into \\S*job_keys_v3"],
      ["^update .*finished_jobs_v3"],
      ["^update .*pipelines_v3"],
      ["^insert into \\S*migrations\\S* \\(id\\) select 3"],
      ["^delete from \\S*state_v3"],
    ];
    for (const statement of fatal) {
      expect(await startProgram("dying-migrator", [store.url, ...statement]).ended, `${statement}`).toBe("SIGKILL");
      const client = store.connect();
      await expect(client.enqueue(task, 1)).rejects.toMatchObject({ name: "SchemaError" });
      expect(await client.backend.migrationStatus(), `${statement}`).toMatchObject({ current: 2 });
      await client.close();
      await store.execute(`insert into ${store.prefix}inbox (name, payload) values ('work', '1')`);
    }
    await store.connect().migrate();
    await expectSameRows();
    expect(await store.rowsOf("inbox")).toHaveLength(1 + fatal.length);
  }, 120_000);

  test("by several processes at once moves each row once, and each one's progress ends", async () => {
    const store = await loadKeptStore({ ...database, format: 2 });
    await addJobs(store);
    const expectSameRows = await noteRows(store);
    const last = [];
    await Promise.all([0, 1, 2].map((i) => store.connect().migrate({ onProgress: (one) => (last[i] = one) })));
    await expectSameRows();
    expect(last.flat()).not.toEqual([]);
    for (const { moved, total } of last.flat()) expect(moved).toBe(total);
  });

  test("by the command's printed script ends with what is left to do, as its status does", async () => {
    const store = await loadKeptStore({ ...database, format: 2 });
    const bin = join(import.meta.dirname, "../../entries/bin.js");
    const migrate = (...args) =>
      spawnSync(process.execPath, [bin, "migrate", ...args, "--url", store.url], { encoding: "utf8" });
    const script = migrate("sql", "--from", "2").stdout;
    expect(script).toMatch(/;\n-- The upgrade is not finished.*"strandwork migrate".*\n-- .*tables\.\n$/);
    await store.execute(script);
    const left = /not finished.*"strandwork migrate".*no right to create or change tables/;
    expect(migrate("status")).toMatchObject({ status: 1, stdout: expect.stringMatching(left) });
    expect(migrate()).toMatchObject({ status: 0, stdout: "Migrated from version 2 to 3.\n" });
    expect(migrate("status")).toMatchObject({ status: 0 });
  });

  test.each([/^drop table \S*jobs_moving/, /^drop table \S*additions/])(
    "finishes the work of a user's tool that stopped before %s",
    async (statement) => {
      const store = await loadKeptStore({ ...database, format: 2 });
      const expectSameRows = await noteRows(store);
      await store.runPrinted(statement);
      await store.connect().migrate();
      await expectSameRows();
      await expect(store.rowsOf("additions")).rejects.toThrow(/exist|no such table/);
    },
  );
});

describe.each(databases.filter(({ name }) => name !== "sqlite"))("the rewrite on $name", (database) => {
  test("needs no right to create or change tables", async () => {
    const store = await loadKeptStore({ ...database, format: 2 });
    const expectSameRows = await noteRows(store);
    const url = await userWith(database, store, (user, { pathname }) =>
      database.name === "postgres"
        ? `grant select, insert, update, delete on all tables in schema strandwork to ${user}`
        : `grant select, insert, update, delete on ${pathname.slice(1)}.* to ${user}`,
    );
    await store.runPrinted();
    await clientAt(url).migrate();
    await expectSameRows();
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

  test("gives a role the tables that now do the work of those that it had", async () => {
    const store = await loadKeptStore({ ...database, format: 2 });
    const written = ["jobs", "nudges", "singletons", "idempotency_keys", "paused_queues", "locks", "tickets"];
    const url = await userWith(
      database,
      store,
      (user) => `grant select on strandwork.migrations, strandwork.additions to ${user};
        grant select, insert, update, delete on ${written.map((name) => `strandwork.${name}`)} to ${user}`,
    );
    await store.connect().migrate();
    const client = clientAt(url);
    expect(await client.enqueue(task, 1, { singleton: "a" })).toMatchObject({ outcome: "inserted" });
    expect(await client.enqueue(task, 1, { idempotency: { key: "event:1" } })).toMatchObject({ outcome: "dropped" });
    await client.queues.pause("mail");
    expect(await client.locks.tryAcquire("new")).not.toBeNull();
    expect(await query(url, "select name from strandwork.state_v3")).not.toEqual([]);
    for (const table of ["state", "steps", "turn_routes"])
      await expect(query(url, `delete from strandwork.${table}_v3`), table).rejects.toThrow("permission denied");
  });

  test("lets a role that had all of format 1 use every table, and so the inbox", async () => {
    const store = await loadKeptStore({ ...database, format: 1 });
    const url = await userWith(
      database,
      store,
      (user) => `grant select, insert, update, delete on all tables in schema strandwork to ${user}`,
    );
    await store.connect().migrate();
    const tables = await query(url, "select tablename from pg_tables where schemaname = 'strandwork'");
    for (const { tablename } of tables) await query(url, `delete from strandwork.${tablename} where false`);
    expect(tables).toContainEqual({ tablename: "inbox" });
  });

  test("leaves alone an application's table that has the name of one that its format lacked", async () => {
    const store = await loadKeptStore({ ...database, format: 1 });
    await store.execute("create table strandwork.events (id int); insert into strandwork.events values (7)");
    await store.connect().migrate();
    expect(await store.rowsOf("events")).toEqual([{ id: 7 }]);
  });
});
