import { compareBytes, type Flow, type GroupField, type JobQuery, keysOf, linePrefix } from "@strandwork/core/backend";
import { settingsOf } from "../schema/job-rows.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";
import { columnOf, overJobs } from "./job-queries.js";

type Group = { value: string; count: number };

function* hasLines(db: Session, query: JobQuery): Flow<boolean> {
  const select = overJobs(
    db,
    { linePrefix, ...query },
    () => raw("1 as one"),
    (builder) => builder.limit(1),
  );
  return select !== undefined && (yield* db.first(select)) !== undefined;
}

/** Counts each line's jobs under every key that they have. */
function byKey(rows: Row[]): Group[] {
  const counts = new Map<string, number>();
  for (const { label, n, settings } of rows) {
    for (const { key } of keysOf({ concurrencyKey: String(label), settings: settingsOf(settings) }))
      counts.set(key, (counts.get(key) ?? 0) + Number(n));
  }
  return Array.from(counts, ([value, count]) => ({ value, count })).sort(
    (a, b) => b.count - a.count || compareBytes(a.value, b.value),
  );
}

export function* groupJobs(
  db: Session,
  query: JobQuery,
  by: GroupField,
  { limit, sample }: { limit: number; sample?: number },
): Flow<Group[]> {
  const column = `t.${columnOf[by]}`;
  const lined = by === "concurrencyKey" && (yield* hasLines(db, query));
  const select = overJobs(
    db,
    by === "strand" || by === "concurrencyKey" ? { ...query, keyed: true } : query,
    () => raw(`${column} as label${lined ? ", t.settings" : ""}`),
    (builder) => {
      builder.whereNotNull(column);
      if (sample !== undefined) builder.limit(sample);
    },
  );
  if (!select) return [];
  if (lined)
    return byKey(
      yield* db.all(
        sql`select label, count(*) as n, min(settings) as settings from (${select}) grouped group by label`,
      ),
    ).slice(0, limit);
  const rows = yield* db.all(
    sql`select label, count(*) as n from (${select}) grouped group by label order by n desc, label limit ${limit}`,
  );
  return rows.map((row) => ({ value: String(row.label), count: Number(row.n) }));
}
