import { fromDrizzle, postgres } from "@strandwork/adapter-postgres";
import { defineJob } from "@strandwork/core";
import { drizzle } from "drizzle-orm/postgres-js";
import postgresJs from "postgres";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { awkwardOptions, libraries } from "./libraries.js";
import { exercise, migrated, note, on, run, storeFor, until } from "./support.js";

describe.for(on("postgres"))("postgres.js", (database) => {
  async function open(options = {}) {
    const { url } = await storeFor(database);
    const sql = postgresJs(url, options);
    onTestFinished(() => sql.end());
    return { url, sql, client: await migrated(postgres({ sql })) };
  }

  test("works whatever the options are, prints nothing, and leaves the instance open", async () => {
    const log = vi.spyOn(console, "log");
    onTestFinished(() => log.mockRestore());
    const { sql, client } = await open(awkwardOptions);
    await client.migrate();
    await exercise(client);
    await client.close();
    expect(log).not.toHaveBeenCalled();
    expect(await sql`select 1 as my_id`).toMatchObject([{ myId: "[1]" }]);
  });

  test("an instance of another major version than the adapter imports is refused", async () => {
    const sql = postgresJs(database.url);
    // Version 3 has no such option.
    delete sql.options.timers;
    const backend = postgres({ sql });
    onTestFinished(() => backend.close());
    await expect(backend.migrationStatus()).rejects.toMatchObject({
      code: "unsupported",
      message: expect.stringContaining("Install a single version"),
    });
  });

  test("the instance, and transactions that have ended, are refused", async () => {
    const { sql, client } = await open({ max: 1 });
    const refuse = (tx, why) =>
      expect(client.enqueue(note, 1, { tx })).rejects.toMatchObject({
        field: "tx",
        message: expect.stringMatching(why),
      });
    await refuse(sql, /this is a pool/);
    const reserved = await sql.reserve();
    await refuse(reserved, /in no transaction/);
    reserved.release();
    const db = drizzle(sql);
    const ended = [
      reserved,
      await sql.begin(async (tx) => tx),
      fromDrizzle(await db.transaction(async (tx) => tx)),
      fromDrizzle(await db.transaction((tx) => tx.transaction(async (nested) => nested))),
    ];
    await db.transaction(async (other) => {
      for (const tx of ended) await refuse(tx, /already ended/);
      await other.transaction((nested) => client.enqueue(note, 1, { tx: fromDrizzle(nested) }));
    });
    expect(await client.jobs.count()).toBe(1);
  });

  test("a worker hears of a job that a transaction of pg commits, and its handler writes with tagged templates", async () => {
    const { url, sql, client } = await open();
    await sql`create table orders (id int)`;
    const job = defineJob({
      name: "order",
      run: (id, ctx) => ctx.transaction(async (tx) => void (await tx`insert into orders values (${id})`)),
    });
    await client.startWorker({ jobs: [job], pollInterval: "10m" });
    const listening = "select 1 from pg_stat_activity where datname = current_database() and query like 'listen%'";
    await until(async () => expect(await run(url, listening)).toHaveLength(1));
    const pg = await libraries.postgres.pg(url);
    onTestFinished(pg.close);
    await pg.transaction((tx) => client.enqueue(job, 7, { tx }));
    await until(async () => expect(await run(url, "select id from orders")).toEqual([{ id: 7 }]));
  });

  test("a handler's connection that is cut is not reopened, so nothing of that attempt commits", async () => {
    const { url, sql, client } = await open();
    await sql`create table orders (id int)`;
    const job = defineJob({
      name: "order",
      backoff: 1,
      keepCompleted: true,
      run: (_, ctx) =>
        ctx.transaction(async (tx) => {
          if (ctx.attempt === 1) await tx`select pg_terminate_backend(pg_backend_pid())`.catch(() => {});
          for (const _ of [1, 2]) await tx`insert into orders values (${ctx.attempt})`.catch(() => {});
        }),
    });
    await client.startWorker({ jobs: [job], pollInterval: 20 });
    await client.jobs.wait((await client.enqueue(job)).id);
    expect(await run(url, "select id from orders")).toEqual([{ id: 2 }, { id: 2 }]);
  });
});
