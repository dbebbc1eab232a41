import type { RosterSearch, Service } from "@strandwork/core/internal";
import { withinPriorities } from "../claiming/lineup.js";
import { stagesFrom } from "../jobs/spelling.js";
import type { Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";

/** Whether the service takes the job `t`. */
function takes({ dialect: { among } }: Session, service: Service) {
  const ways = [raw("t.shape is null")];
  if (service.shapes.length) ways.push(among("t.shape", "key", service.shapes));
  if (service.halting.length) ways.push(sql`${among("t.route", "key", service.halting)} and t.waits_for_shape is null`);
  return sql`(${among("t.queue", "key", service.queues)} and ${among("coalesce(t.route, t.name)", "key", service.routes)}
    ${withinPriorities(raw("t"), service)} and (${join(ways, " or ")}))`;
}

/** Through the index of lines, which leaves out however many plain jobs are ready. */
export function* findServed(db: Session, { stage, services, served, from, limit }: RosterSearch) {
  const taken = join(
    services.map((service) => takes(db, service)),
    " or ",
  );
  const rows = yield* db.all(sql`select ${db.id}, t.line from ${db.via("jobs", "by_line")}
    where t.line >= ${from} and ${stagesFrom(stage, stage)} and ${raw(served ? "" : "not")} (${taken})
    order by t.line, t.stage, t.priority, t.order_at, t.id limit ${limit}`);
  return rows.map((row) => ({ id: String(row.id), line: row.line as string }));
}
