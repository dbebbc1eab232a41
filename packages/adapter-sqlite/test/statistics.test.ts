import { sqlite } from "@strandwork/adapter-sqlite";
import { defineJob } from "@strandwork/core";
import Database from "better-sqlite3";
import { expect, onTestFinished, test } from "vitest";
import { migrated, note, on, storeFor, until } from "../../../test/adapters/support.js";

test.for(on("sqlite"))("after ANALYZE on a nearly empty queue, jobs are still looked up by id", async (database) => {
  const { options } = await storeFor(database);
  const db = new Database(options.filename);
  onTestFinished(() => db.close());
  const client = await migrated(sqlite({ database: db }));
  await client.enqueue(note, 0, { delay: "1h" });
  db.exec("create table orders (id text primary key); insert into orders values ('a'); analyze");
  const planOn = (connection) =>
    connection
      .prepare("explain query plan delete from strandwork_jobs_v3 where id in (select value from json_each(?))")
      .get("[1]").detail;
  expect(planOn(db)).toMatch(/^SCAN/);

  const plans = [];
  const explain = defineJob({
    name: "explain",
    run: (_, ctx) =>
      ctx.transaction((tx) => {
        plans.push(planOn(tx));
      }),
  });
  await client.enqueue(explain);
  await client.startWorker({ jobs: [explain] });
  await until(() => expect(plans).toHaveLength(1));
  expect(plans[0]).toMatch(/^SEARCH/);
  expect(db.prepare("select tbl from sqlite_stat1").pluck().all()).toEqual(["orders"]);
});
