import { mysql } from "@strandwork/adapter-mysql";
import { createPool } from "mysql2/promise";
import { expect, onTestFinished, test } from "vitest";
import { migrated, note, on, storeFor } from "../../../test/adapters/support.js";

test.for(on("mysql", "mariadb"))("with stale statistics, a claim on $name reads a few rows", async (database) => {
  const store = await storeFor(database);
  const pool = createPool({ uri: store.url, connectionLimit: 1 });
  onTestFinished(() => pool.end());
  const client = await migrated(mysql({ pool }));
  await pool.query("alter table strandwork_jobs_v3 stats_persistent = 1, stats_auto_recalc = 0");
  const first = await client.enqueue(note, 0);
  await pool.query("analyze table strandwork_jobs_v3");
  await client.enqueueMany(Array(10_000).fill({ job: note }));

  async function counter(pattern) {
    const [rows] = await pool.query("show session status like ?", [pattern]);
    return rows.reduce((sum, row) => sum + Number(row.Value), 0);
  }
  const [changed, read] = [await counter("Handler_update"), await counter("Handler_read%")];
  const request = { owner: "w", queues: ["default"], names: ["note"], limit: 1 };
  expect(await client.backend.getAndLockNextAvailable(request)).toMatchObject([{ id: first.id }]);
  expect((await counter("Handler_read%")) - read).toBeLessThan(50);
  expect((await counter("Handler_update")) - changed).toBe(1);
});
