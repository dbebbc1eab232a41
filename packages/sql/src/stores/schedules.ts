import { guardsOf, type NewJob, runsKept, runsTopic, type ScheduleStore } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { numberOrNull, textOrNull } from "../statements/session.js";
import { nothing, raw, sql } from "../statements/sql.js";
import { createJobs } from "../verbs/create.js";
import { recordCells, trimRecords } from "../verbs/records.js";

/** Only jobs with a singleton key or an enqueue limit can be kept waiting by an application's transaction. */
function mayWait(jobs: NewJob[]): boolean {
  const { singletons, limited } = guardsOf(jobs);
  return singletons.length + limited.length > 0;
}

export const scheduleStore = (run: Run): ScheduleStore => ({
  list: ({ name, dueBy, after, limit }) =>
    run(limit === undefined ? "read" : "lookup", function* (db) {
      // No tie is broken, since that would sort all that are due for the sake of each page.
      const byTime = dueBy !== undefined && limit !== undefined;
      const rows =
        yield* db.all(sql`select name, spec, next_at, last_at, unserved, revision, ${raw(db.dialect.asText("last_job_id"))} as job_id
        from ${byTime ? db.via("schedules", "by_time") : db.t.schedules}
        where 1 = 1 ${name === undefined ? nothing : sql`and name = ${name}`}
        ${dueBy === undefined ? nothing : sql`and next_at <= ${dueBy}`}
        ${after === undefined ? nothing : sql`and name > ${after}`}
        order by ${raw(byTime ? "next_at" : "name")} ${limit === undefined ? nothing : sql`limit ${limit}`}`);
      return rows.map((row) => ({
        name: row.name as string,
        spec: row.spec as string,
        nextAt: numberOrNull(row.next_at),
        lastAt: numberOrNull(row.last_at),
        lastJobId: textOrNull(row.job_id),
        unserved: Number(row.unserved ?? 0),
        revision: row.revision as string,
      }));
    }),

  save: (schedule, expected, jobs, runs) =>
    run(mayWait(jobs) ? "guarded" : "transaction", function* (db) {
      const [row] = yield* expected === null
        ? db.lockOrMake("schedules", "name", [schedule.name], raw("revision"))
        : db.pick("schedules", "name", [schedule.name], sql`t.revision`, db.dialect.forUpdate);
      if (row?.revision !== expected) return false;
      const created = jobs.length ? yield* createJobs(db, jobs) : [];
      yield* db.upsert("schedules", [schedule], {
        name: () => schedule.name,
        spec: () => schedule.spec,
        next_at: () => schedule.nextAt,
        last_at: () => schedule.lastAt,
        last_job_id: () => created.findLast((result) => result.id !== null)?.id ?? schedule.lastJobId,
        unserved: () => schedule.unserved,
        revision: () => schedule.revision,
      });
      if (runs) {
        yield* db.insert("records", runs(created), recordCells);
        yield* trimRecords(db, runsTopic(schedule.name), runsKept);
      }
      // Firing only puts the next slot off, which no worker needs to be woken for.
      if (!jobs.length) db.hints.add("gates");
      return true;
    }),

  remove: (name) =>
    run("transaction", function* (db) {
      const removed = yield* db.run(sql`delete from ${db.t.schedules} where name = ${name}`);
      yield* trimRecords(db, runsTopic(name), 0);
      return removed > 0;
    }),
});
