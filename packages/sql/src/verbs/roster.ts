import type { RosterStore, Service } from "@strandwork/core/backend";
import { cursorText, stagesFrom } from "../schema/job-rows.js";
import { driven, type Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { withinPriorities } from "./lineup.js";

/** Whether the service takes the job `t`. */
function takes({ dialect: { among, contains } }: Session, service: Service) {
  const hasShape = service.cursors.map((prefix) => contains("t.settings", cursorText(prefix)));
  const waits = contains("t.settings", String.raw`,\"waits\":true`);
  const halts = service.halting.length ? [sql`${among("t.route", "key", service.halting)} and not ${waits}`] : [];
  return sql`(${among("t.queue", "key", service.queues)} and ${among("coalesce(t.route, t.name)", "key", service.routes)}
    ${withinPriorities(raw("t"), service)} and (${join([raw("t.pipeline_id is null"), ...halts, ...hasShape], " or ")}))`;
}

export const rosterStore = (db: Session, storedDigest: string | null): RosterStore => ({
  digest: storedDigest,
  read: driven(function* () {
    return (yield* db.first(sql`select roster from ${db.t.admission} where id = 1`))?.roster as string;
  }),
  write: driven(function* (digest, text) {
    yield* db.run(sql`update ${db.t.admission} set roster_digest = ${digest}, roster = ${text} where id = 1`);
  }),
  // Through the index of keys, which leaves out however many plain jobs are ready.
  find: driven(function* ({ stage, services, served, from, limit }) {
    const taken = join(
      services.map((service) => takes(db, service)),
      " or ",
    );
    const rows = yield* db.all(sql`select ${db.id}, t.concurrency_key from ${db.via("jobs", "by_key")}
      where t.concurrency_key >= ${from} and ${stagesFrom(stage, stage)} and ${raw(served ? "" : "not")} (${taken})
      order by t.concurrency_key, t.stage, t.priority, t.run_at, t.id limit ${limit}`);
    return rows.map((row) => ({ id: String(row.id), concurrencyKey: row.concurrency_key as string }));
  }),
});
