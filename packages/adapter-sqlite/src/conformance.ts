import { existsSync, realpathSync, rmSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Subject } from "@strandwork/core/testing";
import { sql, subjectOver, tableNames, temporaryName } from "@strandwork/sql";
import Database from "better-sqlite3";
import { isBusy } from "./files.js";
import { sqliteExecutor } from "./open.js";
import { filenameOf } from "./url.js";

function dropLeases(filename: string, tablePrefix: string) {
  const path = `${realpathSync(filename)}-leases`;
  if (!existsSync(path)) return;
  const leases = new Database(path).exec(`drop table if exists ${tablePrefix}workers`);
  const empty = !leases.prepare("select 1 from sqlite_schema").get();
  leases.close();
  if (empty) rmSync(path);
}

/** Temporary tables in this file, for the conformance suite. */
export async function createSubject(filenameOrUrl: string): Promise<Subject> {
  const filename = /^(sqlite3?|file):/i.test(filenameOrUrl) ? filenameOf(filenameOrUrl) : filenameOrUrl;
  const tablePrefix = `${temporaryName()}_`;
  const subject = await subjectOver({
    open: () => sqliteExecutor({ filename, tablePrefix }),
    singleWriter: true,
    isolationLevels: ["serializable"],
    async begin() {
      const tx = new Database(filename, { timeout: 0 });
      while (!tx.inTransaction) {
        try {
          tx.exec("begin immediate");
        } catch (error) {
          if (!isBusy(error)) throw error;
          await sleep(2);
        }
      }
      const end = (statement: string) => async () => void tx.exec(statement).close();
      return { tx, commit: end("commit"), rollback: end("rollback") };
    },
    *raiseIds(db, id) {
      yield* db.query(sql`insert or ignore into ${db.t.jobs} (id, created_at, run_at, stage, queue, name, tag, payload)
        values (${id - 1n}, 0, 0, -1, '', '', '', '')`);
      yield* db.query(sql`delete from ${db.t.jobs} where stage = -1`);
    },
    *drop(db) {
      for (const name of tableNames) yield* db.query(sql`drop table if exists ${db.t[name]}`);
    },
  });
  return {
    ...subject,
    destroy: () => (subject.destroy as () => Promise<void>)().then(() => dropLeases(filename, tablePrefix)),
  };
}
