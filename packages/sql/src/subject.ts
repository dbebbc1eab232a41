import { randomBytes } from "node:crypto";
import { type Flow, keyTableNames, type Table } from "@strandwork/core/internal";
import type { Subject } from "@strandwork/core/testing";
import type { Executor } from "./executor/executor.js";
import { migrate } from "./schema/migrate.js";
import { type TableName, tableNames, tables } from "./schema/tables.js";
import type { Session } from "./statements/session.js";
import { join, raw, sql } from "./statements/sql.js";

export const temporaryName = () => `strandwork_test_${randomBytes(5).toString("hex")}`;

const timesOf = (table: Table) =>
  Object.entries(table.fields).flatMap(([name, { column }]) =>
    /(At|^at|^since)$/.test(name) || name === "pausedUntil" ? column : [],
  );

/** The charts' minutes are keys, and leases run on. */
const shifted = tableNames.filter((name) => !["activity", "workers"].includes(name) && timesOf(tables[name]).length);

const others: TableName[] = ["migrations", "state", "workers"];
const dataTables = tableNames.filter((name) => !others.includes(name));

export interface SubjectParts extends Pick<Subject, "connect" | "begin" | "isolationLevels" | "singleWriter"> {
  /** A new executor for the same temporary tables. */
  open(): Executor;
  raiseIds(db: Session, id: bigint): Flow<void>;
  countLockWaits?(db: Session): Flow<number | undefined>;
  drop(db: Session): Flow<void>;
}

/** The conformance suite's subject for a SQL adapter. */
export async function subjectOver({ open, raiseIds, countLockWaits, drop, ...rest }: SubjectParts): Promise<Subject> {
  const executor = open();
  const destroy = () => executor.run("migration", drop).finally(() => executor.close());
  await migrate(executor).catch(async (error) => {
    await destroy().catch(() => {});
    throw error;
  });
  return {
    ...rest,
    handsOver: true,
    async clear() {
      await executor.run("transaction", function* (db) {
        for (const table of dataTables) yield* db.query(sql`delete from ${db.t[table]}`);
        yield* db.query(sql`delete from ${db.t.state} where name in ('turn', 'pauses')`);
        yield* db.query(sql`update ${db.t.state} set digest = null, body = null`);
      });
      await executor.run("leases", (db) => db.query(sql`delete from ${db.t.workers}`));
    },
    destroy,
    // A server's clock cannot be moved forward, so what is stored is moved back.
    async advance(ms) {
      await executor.run("transaction", function* (db) {
        for (const table of shifted) {
          const shifts = timesOf(tables[table]).map((column) => sql`${raw(column)} = ${raw(column)} - ${ms}`);
          yield* db.query(sql`update ${db.t[table]} set ${join(shifts)}`);
        }
      });
      await executor.run("leases", (db) =>
        db.query(sql`update ${db.t.workers} set silent_since = silent_since - ${ms}`),
      );
    },
    raiseIds: (id) => executor.run("migration", (db) => raiseIds(db, BigInt(id))),
    countLockWaits: countLockWaits && (() => executor.run("read", countLockWaits)),
    countKeyRows: () =>
      executor.run("read", function* (db) {
        const counts = keyTableNames.map((table) => sql`(select count(*) from ${db.t[table]})`);
        counts.push(
          sql`(select count(*) from ${db.t.job_keys} where id not in (select id from ${db.t.finished_jobs}))`,
        );
        return Number((yield* db.first(sql`select ${join(counts, " + ")} as n`))?.n);
      }),
  };
}
