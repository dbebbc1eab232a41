import { compareBytes, type Flow, type GroupField, type JobQuery, keysOf, linePrefix } from "@strandwork/core/backend";
import { settingsOf } from "../schema/job-rows.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { join, raw, sql } from "../statements/sql.js";
import { spreadRuns } from "./id-runs.js";
import { columnOf, overJobs, type Selection, versionIn } from "./job-queries.js";

type Group = { value: string; count: number };
type Bounds = { limit: number; sample?: number };

/** A smaller sample cannot be cut into runs. */
const smallestSpread = 100;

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

/** The jobs in each of the `parts`, in groups. Of each part it takes no more than `sample`. */
function* grouped(db: Session, parts: Selection[], by: GroupField, lined: boolean, { limit, sample }: Bounds) {
  const column = by === "version" ? versionIn(db) : `t.${columnOf[by]}`;
  const selects = parts.flatMap(
    (part) =>
      overJobs(
        db,
        part,
        () => raw(`${column} as label${lined ? ", t.settings" : ""}`),
        (builder) => {
          if (by !== "version") builder.whereNotNull(column);
          if (sample !== undefined) builder.limit(sample);
        },
      ) ?? [],
  );
  if (!selects.length) return { groups: [], total: 0 };
  const from = sql`from (${join(selects, " union all ")}) grouped group by label`;
  const total = raw("sum(count(*)) over () as total");
  const rows = yield* db.all(
    lined
      ? sql`select label, count(*) as n, min(settings) as settings, ${total} ${from}`
      : sql`select label, count(*) as n, ${total} ${from} order by n desc, label limit ${limit}`,
  );
  const groups = lined
    ? byKey(rows).slice(0, limit)
    : rows.map((row) => ({ value: String(row.label), count: Number(row.n) }));
  return { groups, total: Number(rows[0]?.total ?? 0) };
}

export function* groupJobs(db: Session, given: JobQuery, by: GroupField, bounds: Bounds): Flow<Group[]> {
  const { limit, sample } = bounds;
  const lined = by === "concurrencyKey" && (yield* hasLines(db, given));
  const query: JobQuery = by === "strand" || by === "concurrencyKey" ? { ...given, keyed: true } : given;
  const first = yield* grouped(db, [query], by, lined, bounds);
  if (sample === undefined || sample < smallestSpread || first.total < sample || query.ids) return first.groups;
  // The first jobs in any index are alike, and would hide a flood that came after them or has a later key.
  const runs = yield* spreadRuns(db, query, sample);
  const spread = yield* grouped(
    db,
    runs.map((where) => ({ ...query, byId: true, where })),
    by,
    lined,
    { limit },
  );
  return spread.total ? spread.groups : first.groups;
}
