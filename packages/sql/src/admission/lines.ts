import { type Flow, linePrefix, type Stage } from "@strandwork/core/internal";
import { stageCodes } from "../jobs/spelling.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { holderColumns, holdersIn } from "./gates.js";

/**
 * Some lines as `s`, and their jobs as `t`. A line may be vast, so each stage is looked up by itself: given a list,
 * MySQL reads the whole line, and given a constant, PostgreSQL may prefer the stage index.
 */
function jobsOfLines(db: Session, lines: Sql, name: string, stages: Stage[]): Sql {
  const each = stages.map((stage) => `select ${stageCodes[stage]} as stage`).join(" union all ");
  return sql`from ${lines} cross join (${raw(`${each} limit ${stages.length}`)}) g
    ${db.dialect.lookUp("jobs", "by_line", raw(`t.line = s.${name} and t.stage = g.stage`))}`;
}

export const stakedWhere = (db: Session, condition: Sql, ...stages: Stage[]) =>
  sql`${jobsOfLines(db, sql`${db.t.stakes} s ${db.dialect.index("stakes", "by_place")}`, "line", stages)} where ${condition}`;

const staked = (db: Session, place: Sql, ...stages: Stage[]) => stakedWhere(db, sql`s.place = ${place}`, ...stages);

const ofTenant = (db: Session, key: Sql, ...stages: Stage[]) =>
  sql`${jobsOfLines(db, sql`${db.t.job_lines} s`, "name", stages)} where s.name > ${key} and s.name < concat(${key}, '~')`;

export function* lineUsage(db: Session, keys: string[]) {
  function* count(holders: typeof staked): Flow<Row[]> {
    // Of all keys, only a tenant's starts as lines do.
    const some = keys.filter((key) => key.startsWith(linePrefix) === (holders === ofTenant));
    if (!some.length) return [];
    return yield* db.dialect.forEach(
      db,
      some,
      (key) => sql`select ${key} as name, ${holderColumns},
        (select count(*) from ${db.t.stakes} r ${db.dialect.index("stakes", "by_place")} where r.place = ${key} and r.reserves = 1) as reserved
        ${holders(db, key, "ready", "prefetched", "running")}`,
    );
  }
  const rows = [...(yield* count(staked)), ...(yield* count(ofTenant))];
  return rows.map((row) => ({ ...holdersIn(row), reserved: Number(row.reserved) }));
}

export function* readyAt(db: Session, places: string[]) {
  const select = (
    place: Sql,
  ) => sql`select s.place, coalesce(t.route, t.name) as route, t.priority, count(*) as n, max(t.order_at) as latest
    ${staked(db, place, "ready")} group by 1, 2, 3`;
  return (places.length ? yield* db.dialect.forEach(db, places, select) : []).map((row) => ({
    place: row.place as string,
    route: row.route as string,
    priority: Number(row.priority),
    count: Number(row.n),
    last: Number(row.latest),
  }));
}
