import {
  type Backlog,
  backlogStages,
  type Flow,
  fairLinePrefix,
  type LineStore,
  tenantKeyLength,
  tenantPrefix,
  windowPrefix,
} from "@strandwork/core/internal";
import { stakedWhere } from "../admission/lines.js";
import { codes, startsWith } from "../jobs/spelling.js";
import { rowsIn } from "../rows/rows.js";
import type { Session } from "../statements/session.js";
import { nothing, raw, sql } from "../statements/sql.js";

/** The indexes have `order_at`, which is every job's `run_at` but for a fair one that is ready. Windows keep those few. */
export function* readyFairJobs(db: Session) {
  const rows = yield* db.all(sql`select t.queue, t.tenant, min(t.run_at) as oldest
    ${stakedWhere(db, startsWith("s.place", windowPrefix), "ready")} group by t.queue, t.tenant`);
  return rows.map((row) => ({ queue: row.queue as string, tenant: row.tenant as string, oldest: Number(row.oldest) }));
}

export function* backlogs(
  db: Session,
  { tenant, queue, limit }: Parameters<LineStore["backlogs"]>[0],
): Flow<Backlog[]> {
  // The youngest stands for its group, since it is the least likely to be gone by the next read.
  const groups = yield* db.all(sql`select ${raw(db.dialect.asText("max(t.id)"))} as id, count(*) as n,
      min(case when t.stage <> ${codes("ready")} then t.order_at end) as oldest
    from ${db.via("jobs", "by_line")} where ${startsWith("t.line", tenant === undefined ? fairLinePrefix : tenantPrefix(tenant))}
      and t.stage in (${codes(...backlogStages)}) and (t.stage <> ${codes("time")} or t.order_at <= ${db.dialect.now})
      ${queue === undefined ? nothing : sql`and t.queue = ${queue}`}
    group by substr(t.line, 1, ${raw(String(tenantKeyLength))}) order by n desc, min(t.id) limit ${limit}`);
  const samples = yield* rowsIn(db).find("jobs", {
    where: { id: groups.map(({ id }) => String(id)) },
    fields: ["id", "settings"],
  });
  const fairnessOf = new Map(samples.map(({ id, settings }) => [id, settings.fairness]));
  const readySince = new Map<string, number>();
  for (const ready of yield* readyFairJobs(db))
    if ((queue ?? ready.queue) === ready.queue)
      readySince.set(ready.tenant, Math.min(ready.oldest, readySince.get(ready.tenant) ?? Infinity));
  return groups.flatMap(({ id, n, oldest }) => {
    const fairness = fairnessOf.get(String(id));
    if (!fairness) return [];
    return {
      fairness,
      count: Number(n),
      oldestRunAt: Math.min(Number(oldest ?? Infinity), readySince.get(fairness.tenant) ?? Infinity),
    };
  });
}
