import { mysql } from "@strandwork/adapter-mysql";
import { createClient, defineJob } from "@strandwork/core";
import { createPool } from "mysql2";
import { backendFor } from "../../../examples/backend.js";

// Given a time, it enqueues. Given none, it is a worker.
const [url, runAt] = process.argv.slice(2);
const job = defineJob({ name: "zoned", keepCompleted: true, run: () => new Date().getTimezoneOffset() });
// MySQL has no time zone for one database, so each session is given one.
const pool = url.startsWith("mysql") ? createPool(url) : undefined;
pool?.on("connection", (connection) => connection.query("set time_zone = '+05:45'"));
const client = createClient({ backend: pool ? mysql({ pool }) : backendFor(url) });
if (runAt) {
  const times = [{ delay: 500 }, { runAt: new Date(Number(runAt)) }, { delay: "20m" }];
  console.log(JSON.stringify(await client.enqueueMany(times.map((options) => ({ job, options })))));
  await client.close();
  pool?.end();
} else {
  await client.startWorker({ jobs: [job], pollInterval: 20 });
  console.log(JSON.stringify("ready"));
}
