import type { ScheduleStore } from "../backend/schedules.js";
import { runsKept, runsTopic } from "../policy/schedule-runs.js";
import { compareBytes } from "../policy/stages.js";
import type { Flow } from "../support/flow.js";
import type { Db } from "./db.js";
import { createJobs, mayWait } from "./jobs/create.js";
import type { Transactions } from "./transactions.js";

/** More than one firing can add. */
const mostTrimmed = 2000;

/** Deletes all but the latest `keep`. It leaves any that an application's transaction is writing, for the next time. */
function* trimRuns(db: Db, schedule: string, keep: number): Flow<void> {
  const where = { topic: runsTopic(schedule) };
  const old = yield* db.values("history", "name", {
    index: "by_topic",
    where,
    descending: true,
    offset: keep,
    limit: mostTrimmed,
  });
  yield* db.delete("history", { name: yield* db.values("history", "name", { where: { name: old }, lock: "skip" }) });
}

export const scheduleStore = (run: Transactions): ScheduleStore => ({
  list: ({ name, dueBy, after, limit }) =>
    run.read(limit === undefined ? "read" : "lookup", function* (db) {
      if (name !== undefined && after !== undefined && compareBytes(name, after) <= 0) return [];
      const index = dueBy !== undefined && limit !== undefined ? "by_time" : undefined;
      const where = { name: name ?? { gt: after }, nextAt: dueBy === undefined ? undefined : { lte: dueBy } };
      const schedules = yield* db.find("schedules", { index, where, limit });
      return limit === undefined ? schedules.sort((a, b) => compareBytes(a.name, b.name)) : schedules;
    }),

  save: (schedule, expected, jobs, runs) =>
    run.write(mayWait(jobs) ? "guarded" : "transaction", function* (db) {
      const { name } = schedule;
      const [stored] = yield* expected === null
        ? db.lockKeys("schedules", [{ ...schedule, revision: "" }])
        : db.find("schedules", { where: { name }, fields: ["revision"], lock: "wait" });
      if (stored?.revision !== (expected ?? "")) return false;
      const created = yield* createJobs(db, jobs);
      const lastJobId = created.findLast(({ id }) => id !== null)?.id ?? schedule.lastJobId;
      yield* db.put("schedules", [{ ...schedule, lastJobId }]);
      if (runs) {
        yield* db.insert("history", runs(created));
        yield* trimRuns(db, name, runsKept);
      }
      // Firing only puts the next slot off, which no worker needs to be woken for.
      if (!jobs.length) db.hint("gates");
      return true;
    }),

  remove: (name) =>
    run.write("transaction", function* (db) {
      const removed = yield* db.delete("schedules", { name });
      yield* trimRuns(db, name, 0);
      return removed > 0;
    }),
});
