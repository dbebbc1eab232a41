import { dueAtOf, type Fairness, type LineStore, newToken, type PauseStore } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import { codes, settingsOf, startsWith } from "../schema/job-rows.js";
import type { Row } from "../statements/queries.js";
import { nothing, raw, sql } from "../statements/sql.js";
import { pausesOf } from "../verbs/changes.js";
import { readLines } from "../verbs/line-gates.js";
import { nudge } from "../verbs/signals.js";
import { placedJobs } from "./placed-jobs.js";

export const lineStore = (run: Run): LineStore => ({
  get: async (name) => (await run("lookup", (db) => readLines(db, [name])))[0] ?? null,

  backlogs: ({ prefix, length, queue, limit }) =>
    run("report", function* (db) {
      const waiting = sql`(t.stage in (${codes("strand", "singleton", "concurrency", "paused", "ready")})
        or t.stage = ${codes("time")} and t.run_at <= ${db.dialect.now})`;
      const dueAt = sql`case when t.stage <> ${codes("ready")} then t.run_at end`;
      // The youngest, since it is the least likely to be gone by the next read.
      const groups =
        yield* db.all(sql`select ${raw(db.dialect.asText("max(t.id)"))} as id, count(*) as n, min(${dueAt}) as oldest
        from ${db.via("jobs", "by_key")} where ${startsWith("t.concurrency_key", prefix)} and ${waiting}
        ${queue === undefined ? nothing : sql`and t.queue = ${queue}`}
        group by substr(t.concurrency_key, 1, ${raw(String(length))}) order by n desc, min(t.id) limit ${limit}`);
      const samples = yield* db.pick(
        "jobs",
        "id",
        groups.map(({ id }) => String(id)),
        sql`${db.id}, t.settings`,
      );
      const fairnessOf = new Map(samples.map((row) => [String(row.id), settingsOf(row.settings).fairness as Fairness]));
      const placedSince = new Map<string | undefined, number>();
      for (const job of yield* placedJobs(db)) {
        const tenant = job.settings.fairness?.tenant;
        if ((queue ?? job.queue) === job.queue)
          placedSince.set(tenant, Math.min(dueAtOf(job), placedSince.get(tenant) ?? Infinity));
      }
      return groups.flatMap(({ id, n, oldest }) => {
        const fairness = fairnessOf.get(String(id));
        const oldestRunAt = Math.min(Number(oldest ?? Infinity), placedSince.get(fairness?.tenant) ?? Infinity);
        return fairness ? { fairness, count: Number(n), oldestRunAt } : [];
      });
    }),
});

/** For the row of a limit or a pause. */
export const tenantIn = ({ tenant }: Row) => (tenant === null ? {} : { tenant: tenant as string });

export const pauseStore = (run: Run): PauseStore => ({
  add: (key, duration, tenant) =>
    run("transaction", function* (db) {
      yield* db.insert("marks", [key], {
        kind: () => "pause",
        name: () => key,
        tenant: () => tenant ?? null,
        expires_at: sql`${db.dialect.now} + ${duration}`,
      });
      yield* nudge(db, [{ kind: "limit", key }]);
      yield* db.upsert("counters", [key], { name: () => "pauses", amount: () => Number(newToken()) });
    }),

  remove: (key) =>
    run("transaction", function* (db) {
      yield* db.remove("marks", "id", yield* db.ids(sql`select ${db.id} ${pausesOf(db, [key])} order by t.id`));
      yield* nudge(db, [{ kind: "concurrency", key }]);
    }),

  list: (keys) =>
    run("report", function* (db) {
      const rows = yield* db.all(
        sql`select t.name, t.tenant, max(t.expires_at) as ends_at ${pausesOf(db, keys)} group by t.name, t.tenant order by t.name`,
      );
      return rows.map((row) => ({ key: row.name as string, until: Number(row.ends_at), ...tenantIn(row) }));
    }),
});
