import { defineJob } from "@strandwork/core";
import mysql from "mysql2";
import pg from "pg";
import { describe, expect, onTestFinished, test } from "vitest";
import { adapters, migrated, run, servers, storeFor, until } from "./support.js";

function poolAt(name, url, level) {
  if (name === "postgres")
    return new pg.Pool({
      connectionString: url,
      options: `-c default_transaction_isolation=${level.replace(" ", "\\ ")}`,
    });
  const pool = mysql.createPool(url).on("connection", (connection) => {
    connection.query(`set session transaction isolation level ${level}`);
    if (name === "mariadb") connection.query("set session innodb_snapshot_isolation = on");
  });
  return pool.promise();
}

describe.for(servers)("$name", (database) => {
  test.for(["read committed", "repeatable read", "serializable"])(
    "at %s, progress from inside ctx.transaction shows at once, and costs no attempt",
    async (level) => {
      const store = await storeFor(database);
      await run(store.url, "create table accounts (id int)");
      const pool = poolAt(database.name, store.url, level);
      onTestFinished(() => pool.end());
      const client = await migrated(adapters[database.name]({ pool }));
      const job = defineJob({
        name: "job",
        keepCompleted: true,
        maxAttempts: 1,
        run(fails, ctx) {
          void ctx.progress("before");
          return ctx.transaction(async (tx) => {
            await tx.query("select * from accounts");
            await ctx.progress("inside");
            await until(async () => expect((await client.jobs.get(ctx.id)).progress).toBe("inside"));
            // Long enough for the worker to want to record the start of a job that it fetched ahead.
            await new Promise((resolve) => setTimeout(resolve, 150));
            await ctx.progress("last");
            if (fails) throw new Error("declined");
          });
        },
      });
      const results = await client.enqueueMany([false, true].map((payload) => ({ job, payload })));
      await client.startWorker({ jobs: [job], concurrency: 1, prefetch: 5 });
      expect(await Promise.all(results.map(({ id }) => client.jobs.wait(id)))).toMatchObject([
        { state: "completed", progress: "last", errors: [] },
        { state: "failed", progress: "last", errors: [{ message: "declined" }] },
      ]);

      // That progress was kept in the jobs' logs, which go at the first check after their jobs.
      const logs = database.name === "postgres" ? "strandwork.job_logs_v3" : "strandwork_job_logs_v3";
      expect(await client.jobs.destroy({ all: true })).toBe(2);
      await run(store.url, `update ${logs} set check_at = check_at - 60000`);
      await client.backend.prune();
      expect(await run(store.url, `select id from ${logs}`)).toEqual([]);
    },
  );
});
