import { mysql } from "@strandwork/adapter-mysql";
import mysql2 from "mysql2";
import { describe, expect, onTestFinished, test } from "vitest";
import { clientOn, on, run, storeFor, until } from "../../../test/adapters/support.js";

describe.for(on("mysql", "mariadb"))("doctor on $name", (database) => {
  function poolOn(url, options = {}) {
    const pool = mysql2.createPool({ uri: url, connectionLimit: 1, ...options }).promise();
    onTestFinished(() => pool.end());
    return pool;
  }
  const findingOf = async (pool, name) =>
    (await clientOn(mysql({ pool })).backend.diagnose()).find(({ check }) => check === name);

  test("sees an old transaction whatever the session's time zone", async () => {
    const { url } = await storeFor(database);
    await run(url, "create table credits (id int primary key)");
    const holder = poolOn(url);
    await holder.query("begin");
    await holder.query("insert into credits values (1)");
    const pool = poolOn(url, { queryFormat: (text) => text.replace("limit 5", "") });
    await pool.query("set time_zone = '-12:00', timestamp = unix_timestamp() + 120");
    await until(async () => expect((await findingOf(pool, "old transactions")).message).toMatch(/open for 1[12]\d s/));
    await holder.query("rollback");
  });

  test("warns of a binary log that is not flushed at each commit", async () => {
    const withLog = (sync) =>
      poolOn(database.url, { queryFormat: (text) => text.replace("@@log_bin", "1").replace("@@sync_binlog", sync) });
    expect(await findingOf(withLog("0"), "sync_binlog")).toMatchObject({ level: "warning" });
    expect(await findingOf(withLog("1"), "sync_binlog")).toBeUndefined();
  });
});
