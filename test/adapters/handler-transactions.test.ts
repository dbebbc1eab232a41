import { AbortedError, createClient, defineJob } from "@strandwork/core";
import mysql from "mysql2/promise";
import pg from "pg";
import { afterAll, beforeAll, beforeEach, describe, expect, test } from "vitest";
import { freshStore } from "../support/databases.js";
import { createContested, loseDeadlock } from "./deadlock.js";
import { adapters, clientOn, note, run, servers, until } from "./support.js";

describe.for(servers)("ctx.transaction on $name", (database) => {
  const onPostgres = database.name === "postgres";
  let store: Awaited<ReturnType<typeof freshStore>>;
  beforeAll(async () => {
    store = await freshStore(database);
    const client = createClient({ backend: store.backend() });
    await client.migrate().finally(() => client.close());
    await run(store.url, "create table credits (id int primary key)");
    await createContested(store.url);
  });
  beforeEach(() => run(store.url, "delete from credits"));
  afterAll(() => store?.destroy());

  const credits = async () => (await run(store.url, "select id from credits order by id")).map(({ id }) => id);

  /** Runs `work` as the one attempt of a job, and gives the job as it ends. */
  async function runOnce(work, client = clientOn(store.backend())) {
    const job = defineJob({
      name: "credit",
      maxAttempts: 1,
      keepCompleted: true,
      run: (_, ctx) => ctx.transaction((tx) => work(tx, client)),
    });
    const { id } = await client.enqueue(job);
    const worker = await client.startWorker({ jobs: [job], pollInterval: 20 });
    await until(async () => expect(["completed", "failed"]).toContain((await client.jobs.get(id)).state));
    await worker.stop();
    return client.jobs.get(id);
  }

  const endedInside = {
    state: "failed",
    errors: [{ message: expect.stringContaining("ended inside ctx.transaction") }],
  };
  const outcomeOf = (enqueue) =>
    enqueue.then(
      ({ outcome }) => outcome,
      ({ name }) => name,
    );

  const endings = [["commit"], ["commit", "begin"], ["rollback and chain"], ["commit and chain"]];
  if (!onPostgres) endings.push(["create table made (id int)"]);

  test.for(endings.map((statements) => statements.join("; ")))(
    "a handler's own `%s` fails the attempt",
    async (ending) => {
      const outcomes = [];
      const job = await runOnce(async (tx, client) => {
        await tx.query("insert into credits values (1)");
        for (const statement of ending.split("; ")) await tx.query(statement).catch(() => {});
        for (const options of [{}, { singleton: "a" }])
          outcomes.push(await outcomeOf(client.enqueue(note, 1, { tx, ...options })));
      });
      expect(job).toMatchObject(endedInside);
      expect(await credits()).toEqual(ending.startsWith("rollback") ? [] : [1]);
      expect(await clientOn(store.backend()).jobs.count({ name: "note" })).toBe(0);
      // On MySQL a transaction that follows without a pause can write, so there the jobs go with the rollback that follows.
      if (onPostgres || !ending.includes("chain")) expect(outcomes).toEqual(["ValidationError", "ValidationError"]);
    },
  );

  test.skipIf(onPostgres)("after a caught deadlock the attempt fails, and nothing more is written", async () => {
    let outcome: string;
    const job = await runOnce(async (tx, client) => {
      await tx.query("insert into credits values (1)");
      await loseDeadlock(store.url, (text) => tx.query(text));
      outcome = await outcomeOf(client.enqueue(note, 1, { tx }));
      await tx.query("insert into credits values (2)");
    });
    expect(job).toMatchObject(endedInside);
    expect(outcome).toBe("ValidationError");
    expect(await credits()).toEqual([]);
  });

  test("a handler may set its isolation level, use savepoints, and leave an enqueue unawaited", async () => {
    const job = await runOnce(async (tx, client) => {
      if (onPostgres) await tx.query("set transaction isolation level serializable");
      await tx.query("insert into credits values (1)");
      await tx.query("savepoint mine");
      await client.enqueue(note, "undone", { tx, strand: "s" });
      await tx.query("insert into credits values (1)").catch(() => tx.query("rollback to savepoint mine"));
      void client.enqueue(note, "kept", { tx, singleton: "a" });
    });
    expect(job.state).toBe("completed");
    expect(await credits()).toEqual([1]);
    expect(await clientOn(store.backend()).jobs.destroy({ name: "note" })).toBe(1);
  });

  test("a tx that was kept is refused while another job has its connection", async () => {
    const client = clientOn(store.backend({ poolSize: 1 }));
    let kept: unknown;
    await runOnce((tx) => {
      kept = tx;
    }, client);
    const job = await runOnce(() => outcomeOf(client.enqueue(note, 1, { tx: kept })), client);
    expect(job).toMatchObject({ state: "completed", result: "ValidationError" });
  });

  const [sleep, sleepers] = onPostgres
    ? [
        "select pg_sleep(600)",
        "select pid from pg_stat_activity where query like 'select pg_sleep%' and datname = current_database()",
      ]
    : [
        "select benchmark(3e8, md5(1))",
        "select id from information_schema.processlist where info like 'select benchmark%' and db = database()",
      ];

  test.for(["idle", "running a statement"])(
    "abandoning a callback that is %s frees all that it held",
    async (state) => {
      const pool = onPostgres
        ? new pg.Pool({ connectionString: store.url, max: 1 })
        : mysql.createPool({ uri: store.url, connectionLimit: 1 });
      const { backend } = clientOn(adapters[database.name]({ pool }));
      let kept: pg.Client;
      let statement: Promise<string>;
      const abandoned = backend.transact(async (tx) => {
        kept = tx;
        await tx.query("insert into credits values (1)");
        if (state !== "idle") {
          statement = outcomeOf(tx.query(sleep));
          await until(async () => expect(await run(store.url, sleepers)).toHaveLength(1));
        }
        throw new AbortedError("timeout");
      }, 600_000);
      await expect(abandoned).rejects.toThrow(AbortedError);
      await statement;
      await expect(kept.query("insert into credits values (2)")).rejects.toThrow();

      const next = backend.transact(async (tx) => {
        await tx.query("insert into credits values (1)");
        throw new Error("it had the permit, the connection and the row");
      }, 600_000);
      await expect(next).rejects.toThrow("it had the permit");
      await pool.end();
      expect(await credits()).toEqual([]);
    },
  );

  test("a worker runs on after more callbacks have hung than there may be transactions", async () => {
    const client = clientOn(store.backend({ poolSize: 2 }));
    const job = defineJob({
      name: "hangs",
      timeout: 1000,
      backoff: 1,
      maxAttempts: 10,
      keepCompleted: true,
      run: (_, ctx) =>
        ctx.transaction(async (tx) => {
          await tx.query("insert into credits values (1)");
          if (ctx.attempt === 1) await new Promise(() => {});
          if (ctx.attempt === 2) await tx.query(sleep);
        }),
    });
    const { id } = await client.enqueue(job);
    await client.startWorker({ jobs: [job], pollInterval: 20 });
    await until(async () => expect(await client.jobs.get(id)).toMatchObject({ state: "completed" }));
    expect(await credits()).toEqual([1]);
  });
});
