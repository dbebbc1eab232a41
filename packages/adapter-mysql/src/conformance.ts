import type { Subject } from "@strandwork/core/testing";
import { join, sql, sqlSubject, tableNames, temporaryName } from "@strandwork/sql";
import { connectTo } from "./connections.js";
import { mysqlDialect } from "./dialect.js";
import { mysqlDriver } from "./driver.js";
import { configFor } from "./url.js";

const isolationLevels = ["read uncommitted", "read committed", "repeatable read", "serializable"];

/** Temporary tables in this database, for the conformance suite. */
export function createSubject(url: string): Promise<Subject> {
  const tablePrefix = `${temporaryName()}_`;
  return sqlSubject({
    open: () => mysqlDriver({ url, tablePrefix }),
    isolationLevels,
    async begin(isolation = "repeatable read") {
      const link = await connectTo(configFor(url));
      await link.query(`set transaction isolation level ${isolationLevels.find((level) => level === isolation)}`, []);
      await link.query("start transaction", []);
      // A read, so that the transaction has its snapshot from now on.
      await link.query(`select * from ${mysqlDialect(tablePrefix).table("migrations").text}`, []);
      const end = (statement: string) => async () =>
        void (await link.query(statement, []).finally(() => link.release(false)));
      return { tx: link.handle, commit: end("commit"), rollback: end("rollback") };
    },
    *raiseIds(db, id) {
      // Through a row, since altering the counter could also lower it.
      yield* db.query(sql`insert ignore into ${db.t.jobs} (id, created_at, run_at, stage, queue, name, tag, payload)
        values (${id - 1n}, 0, 0, -1, '', '', '', '')`);
      yield* db.query(sql`delete from ${db.t.jobs} where stage = -1`);
    },
    *drop(db) {
      yield* db.query(sql`drop table if exists ${join(tableNames.map((name) => db.t[name]))}`);
    },
  });
}
