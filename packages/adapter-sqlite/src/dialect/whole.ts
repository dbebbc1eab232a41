import { existsSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { type Driver, identifier, sql, storedName, tableNames, type WholeDialect } from "@strandwork/sql";
import { z } from "zod";
import { unknownApplication } from "../executor/application.js";
import { checkDriver, type SqliteConnection } from "../executor/connection.js";
import { isBusy } from "../executor/error-codes.js";
import { acquire, leasesBeside } from "../executor/files.js";
import { SingleWriterExecutor } from "../executor/single-writer-executor.js";
import { sqliteSyntax } from "./syntax.js";

export const dialectOptions = z.strictObject({
  tablePrefix: identifier.default("strandwork_"),
  synchronous: z.enum(["full", "normal"]).default("full"),
  busyTimeout: z.int().min(0).default(30_000),
});

function dropLeases(driver: Driver, tablePrefix: string) {
  function using<T>(filename: string | undefined, work: (connection: SqliteConnection) => T): T {
    const connection = acquire(checkDriver(driver), filename);
    try {
      return work(connection);
    } finally {
      driver.release(connection.handle, false);
    }
  }
  const path = using(undefined, leasesBeside);
  if (!existsSync(path)) return;
  const empty = using(path, (leases) => {
    leases.query("pragma busy_timeout = 5000");
    leases.query(`drop table if exists ${tablePrefix}${storedName("workers")}`);
    return !leases.query("select 1 from sqlite_schema").rows.length;
  });
  if (empty) rmSync(path);
}

export const wholeDialect = (
  options: z.output<typeof dialectOptions>,
  application = unknownApplication,
): WholeDialect => ({
  name: "SQLite",
  executor(driver) {
    const syntax = sqliteSyntax(options.tablePrefix, application, driver.name ?? "your driver");
    return new SingleWriterExecutor(syntax, checkDriver(driver), application, options);
  },
  renamed: (name) => wholeDialect({ ...options, tablePrefix: `${name}_` }),
  testing: {
    singleWriter: true,
    isolationLevels: ["serializable"],
    async begin(run, _, driver) {
      await run("pragma busy_timeout = 0");
      for (;;) {
        try {
          return void (await run("begin immediate"));
        } catch (error) {
          if (!isBusy(driver, error)) throw error;
          await sleep(2);
        }
      }
    },
    *raiseIds(db, id) {
      yield* db.query(sql`insert or ignore into ${db.t.jobs} (id, created_at, run_at, stage, queue, name, tag, payload)
        values (${id - 1n}, 0, 0, -1, '', '', '', '')`);
      yield* db.query(sql`delete from ${db.t.jobs} where stage = -1`);
    },
    *drop(db) {
      for (const name of tableNames) yield* db.query(sql`drop table if exists ${db.t[name]}`);
    },
    cleanUp: (driver) => dropLeases(driver, options.tablePrefix),
  },
});
