import type { Subject } from "@strandwork/core/testing";
import { raw, sql, sqlSubject, temporaryName } from "@strandwork/sql";
import { connectTo } from "./connections.js";
import { postgresDriver } from "./driver.js";
import { configFor } from "./url.js";

const isolationLevels = ["read committed", "repeatable read", "serializable"];

/** A temporary schema in this database, for the conformance suite. */
export function createSubject(url: string): Promise<Subject> {
  const schema = temporaryName();
  return sqlSubject({
    open: () => postgresDriver({ url, schema }),
    isolationLevels,
    async begin(isolation = "read committed") {
      const link = await connectTo(configFor(url));
      // A statement, so that the transaction has its snapshot from now on.
      await link.query(`begin isolation level ${isolationLevels.find((level) => level === isolation)}; select 1`, []);
      const end = (statement: string) => async () =>
        void (await link.query(statement, []).finally(() => link.release(false)));
      return { tx: link.handle, commit: end("commit"), rollback: end("rollback") };
    },
    *raiseIds(db, id) {
      const sequence = sql`pg_get_serial_sequence(${db.t.jobs.text}, 'id')`;
      yield* db.query(sql`select setval(${sequence}, greatest(nextval(${sequence}), ${id}::bigint), false)`);
    },
    *drop(db) {
      yield* db.query(raw(`drop schema if exists "${schema}" cascade`));
    },
  });
}
