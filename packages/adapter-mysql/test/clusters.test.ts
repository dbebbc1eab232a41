import { mysql } from "@strandwork/adapter-mysql";
import mysql2 from "mysql2";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientOn, migrated, note, on, storeFor } from "../../../test/adapters/support.js";

// None of these servers is at hand, so a real MySQL gives their answers.
describe.for(on("mysql", "mariadb"))("$name, when it answers as another server", (database) => {
  function posing(url, { version = "8.0.36", variables = undefined, namedLocks = true }) {
    const rows = Object.entries(variables ?? {}).map(([name, value]) => `select '${name}', '${value}'`);
    function queryFormat(text) {
      if (variables && text.startsWith("show variables"))
        return `with v (Variable_name, Value) as (${rows.join(" union ")}) select * from v ${text.slice(15)}`;
      if (!namedLocks && text.includes("get_lock")) return "signal sqlstate '42000' set mysql_errno = 1235";
      return text.replace("version()", `'${version}'`);
    }
    const pool = mysql2.createPool({ uri: url, queryFormat }).promise();
    onTestFinished(() => pool.end());
    return mysql({ pool });
  }

  const group = { group_replication_group_name: "aaaaaaaa-aaaa-aaaa-aaaa-aaaaaaaaaaaa" };
  const galera = { version: "10.11.3-MariaDB", variables: { wsrep_on: "ON" } };

  test.for([
    ["TiDB", { version: "8.0.11-TiDB-v8.5.3-serverless" }],
    ["TiDB", { version: "5.7.25-TiDB-v7.1.0" }],
    ["TiDB", { variables: { tidb_txn_mode: "pessimistic" } }],
    ["Vitess", { version: "8.0.34-Vitess" }],
    ["Multi-primary Group Replication", { variables: { ...group, group_replication_single_primary_mode: "OFF" } }],
    ["pxc_strict_mode = ENFORCING", { variables: { wsrep_on: "ON", pxc_strict_mode: "ENFORCING" } }],
    ["Galera cluster", { ...galera, namedLocks: false }],
  ])("%s is refused by name", async ([name, server]) => {
    const client = clientOn(posing(database.url, server));
    const refusal = { name: "UnsupportedError", message: expect.stringContaining(`${name} is not supported`) };
    await expect(client.migrate()).rejects.toMatchObject(refusal);
    await expect(client.enqueue(note, 1)).rejects.toMatchObject(refusal);
    await expect(client.startWorker({ jobs: [note.withHandler(() => {})] })).rejects.toMatchObject(refusal);
    expect(await client.backend.diagnose()).toEqual([{ check: "version", level: "error", message: refusal.message }]);
  });

  test("a cluster that writes through one node and has named locks is accepted", async () => {
    const store = await storeFor(database);
    const client = await migrated(store.backend());
    for (const server of [
      galera,
      { variables: { wsrep_on: "ON", pxc_strict_mode: "MASTER" } },
      { variables: { ...group, group_replication_single_primary_mode: "ON" } },
      { variables: { group_replication_group_name: "", group_replication_single_primary_mode: "OFF" } },
    ])
      await clientOn(posing(store.url, server)).enqueue(note, 1);
    expect(await client.jobs.count()).toBe(4);
  });
});
