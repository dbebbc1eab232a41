import { type Flow, type GroupField, type JobQuery, linePrefix, tables } from "@strandwork/core/internal";
import { startsWith } from "../jobs/spelling.js";
import { fieldOf } from "../rows/columns.js";
import { allOf } from "../rows/select.js";
import type { Session } from "../statements/session.js";
import { join, raw, type Sql, sql } from "../statements/sql.js";
import { spreadRuns } from "./id-runs.js";
import { overJobs, type Selection } from "./job-queries.js";

type Bounds = { limit: number; sample?: number };

/** A smaller sample cannot be cut into runs. */
const smallestSpread = 100;

/** Where the jobs have their labels. One that is in a line counts under each of its keys. */
function labelsFor(db: Session, by: GroupField): { label: string; where: Sql; joined?: Sql }[] {
  if (by === "version") return [{ label: "coalesce(t.version, 1)", where: raw("1 = 1") }];
  const label = `t.${fieldOf(tables.jobs, by).column}`;
  if (by !== "concurrencyKey") return [{ label, where: raw(`${label} is not null`) }];
  return [
    { label, where: raw(`t.line is not null and t.line = ${label}`) },
    { label: "k.name", where: startsWith("t.line", linePrefix), joined: sql`join ${db.t.job_keys} k on k.id = t.id` },
  ];
}

/** The jobs in each of the `parts`, in groups. Of each part it takes no more than `sample`. */
function* grouped(db: Session, parts: Selection[], by: GroupField, { limit, sample }: Bounds) {
  const selects = parts.flatMap((part) =>
    labelsFor(db, by).flatMap(({ label, where, joined }) => {
      const query = { ...part, joined, where: allOf(part.where ? [part.where, where] : [where]) };
      return (
        overJobs(db, query, raw(`${label} as label`), sample === undefined ? undefined : sql`limit ${sample}`) ?? []
      );
    }),
  );
  if (!selects.length) return { groups: [], total: 0 };
  const rows = yield* db.all(sql`select label, count(*) as n, sum(count(*)) over () as total
    from (${join(selects, " union all ")}) grouped group by label order by n desc, label limit ${limit}`);
  return {
    groups: rows.map((row) => ({ value: String(row.label), count: Number(row.n) })),
    total: Number(rows[0]?.total ?? 0),
  };
}

export function* groupJobs(
  db: Session,
  given: JobQuery,
  by: GroupField,
  bounds: Bounds,
): Flow<{ value: string; count: number }[]> {
  const { limit, sample } = bounds;
  const query: JobQuery = by === "strand" || by === "concurrencyKey" ? { ...given, keyed: true } : given;
  const first = yield* grouped(db, [query], by, bounds);
  if (sample === undefined || sample < smallestSpread || first.total < sample || query.ids) return first.groups;
  // The first jobs in any index are alike, and would hide a flood that came after them or has a later key.
  const runs = (yield* spreadRuns(db, query, sample)).map((where) => ({ ...query, byId: true, where }));
  const spread = yield* grouped(db, runs, by, { limit });
  return spread.total ? spread.groups : first.groups;
}
