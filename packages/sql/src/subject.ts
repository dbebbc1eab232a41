import { randomBytes } from "node:crypto";
import type { Flow } from "@strandwork/core/backend";
import type { Subject } from "@strandwork/core/testing";
import type { Executor } from "./executor/executor.js";
import { migrate } from "./schema/migrate.js";
import { type TableName, tableNames } from "./schema/tables.js";
import type { Session } from "./statements/session.js";
import { join, raw, sql } from "./statements/sql.js";

export const temporaryName = () => `strandwork_test_${randomBytes(5).toString("hex")}`;

const jobTimes = ["created_at", "run_at", "started_at", "expires_at", "wake_at"];
const times: Partial<Record<TableName, string[]>> = {
  jobs: jobTimes,
  finished_jobs: [...jobTimes, "finished_at", "remove_at"],
  marks: ["expires_at"],
  job_lines: ["run_at"],
  idempotency_keys: ["expires_at"],
  steps: ["started_at", "finished_at"],
  waits: ["since"],
  events: ["emitted_at", "expires_at", "earlier_expires_at", "remove_at"],
  job_logs: ["written_at", "check_at"],
  records: ["happened_at", "remove_at"],
  failure_notices: ["created_at"],
  locks: ["acquired_at", "expires_at"],
  schedules: ["next_at", "last_at"],
  pipelines: ["created_at", "started_at", "finished_at", "remove_at"],
};
const keyTables: TableName[] = [
  "nudges",
  "marks",
  "singletons",
  "guards",
  "job_lines",
  "turns",
  "turn_routes",
  "stakes",
  "job_keys",
  "idempotency_keys",
  "steps",
  "waits",
  "events",
  "job_logs",
  "locks",
  "tickets",
  "pipelines",
  "pipeline_records",
  "fan_ins",
];
const dataTables = tableNames.filter((name) => !["migrations", "admission", "workers"].includes(name));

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
    async clear() {
      await executor.run("transaction", function* (db) {
        for (const table of dataTables)
          yield* db.query(sql`delete from ${db.t[table]} ${raw(table === "counters" ? "where name <> 'store'" : "")}`);
        yield* db.query(sql`update ${db.t.admission} set roster_digest = null, roster = null`);
      });
      await executor.run("leases", (db) => db.query(sql`delete from ${db.t.workers}`));
    },
    destroy,
    // A server's clock cannot be moved forward, so what is stored is moved back.
    advance: (ms) =>
      executor.run("transaction", function* (db) {
        for (const [table, columns] of Object.entries(times)) {
          const shifts = columns.map((column) => sql`${raw(column)} = ${raw(column)} - ${ms}`);
          yield* db.query(sql`update ${db.t[table as TableName]} set ${join(shifts)}`);
        }
      }),
    raiseIds: (id) => executor.run("migration", (db) => raiseIds(db, BigInt(id))),
    countLockWaits: countLockWaits && (() => executor.run("read", countLockWaits)),
    countKeyRows: () =>
      executor.run("read", function* (db) {
        const counts = keyTables.map((table) => sql`(select count(*) from ${db.t[table]})`);
        return Number((yield* db.first(sql`select ${join(counts, " + ")} as n`))?.n);
      }),
  };
}
