import { join, PooledExecutor, sql, tableNames, type WholeDialect } from "@strandwork/sql";
import { mysqlRules } from "./rules.js";
import { mysqlSyntax } from "./syntax.js";

const isolationLevels = ["read uncommitted", "read committed", "repeatable read", "serializable"];

export const wholeDialect = (tablePrefix: string): WholeDialect => ({
  name: "MySQL",
  executor: (driver) => {
    const dialect = mysqlSyntax(tablePrefix);
    return new PooledExecutor(dialect, mysqlRules(dialect), driver);
  },
  renamed: (name) => wholeDialect(`${name}_`),
  testing: {
    isolationLevels,
    async begin(run, isolation = "repeatable read") {
      await run(`set transaction isolation level ${isolationLevels.find((level) => level === isolation)}`);
      await run("start transaction");
      await run(`select * from ${mysqlSyntax(tablePrefix).table("migrations").text}`);
    },
    *raiseIds(db, id) {
      // Through a row, since altering the counter could also lower it.
      yield* db.query(sql`insert ignore into ${db.t.jobs} (id, created_at, run_at, stage, queue, name, tag, payload)
        values (${id - 1n}, 0, 0, -1, '', '', '', '')`);
      yield* db.query(sql`delete from ${db.t.jobs} where stage = -1`);
    },
    *countLockWaits(db) {
      try {
        // The tables that list lock waits differ between MySQL and MariaDB, and some are not refreshed while polled.
        const status = String((yield* db.first(sql`show engine innodb status`))?.Status);
        return (status.match(/TRX HAS BEEN WAITING.*\n.*/g) ?? []).filter((wait) => wait.includes(tablePrefix)).length;
      } catch (error) {
        if (/PROCESS privilege/.test(String(error))) return undefined;
        throw error;
      }
    },
    *drop(db) {
      yield* db.query(sql`drop table if exists ${join(tableNames.map((name) => db.t[name]))}`);
    },
  },
});
