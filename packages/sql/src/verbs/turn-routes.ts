// The turns at windows, indexed by route, so that a worker reads none of the tenants that wait only for other workers.
import {
  type Flow,
  type Line,
  type LineChanges,
  type LineFilter,
  type Turn,
  windowPrefix,
} from "@strandwork/core/backend";
import { batchOf, split } from "../statements/batch.js";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { withinPriorities } from "./lineup.js";

/** With more routes than this, it pays to ask first which of them have any turn. */
const fewRoutes = 8;

export const toTurn = (row: Row): Turn => ({
  party: row.name as string,
  place: row.place as string,
  priority: Number(row.priority),
  turn: Number(row.turn),
  credit: Number(row.credit),
});

const entries = (db: Session, place: Sql, routes: Sql, filter: LineFilter) =>
  sql`from ${db.t.turn_routes} r ${db.dialect.index("turn_routes", "by_route")}
    where r.place = ${place} and ${routes} ${withinPriorities(raw("r"), filter)}`;

const inTurn = raw("order by r.priority, r.turn");

function* routesAt(db: Session, place: string, filter: LineFilter): Flow<string[]> {
  if (filter.routes.length <= fewRoutes) return filter.routes;
  const { from, key } = db.dialect.keyTable(filter.routes);
  const rows = yield* db.all(sql`select ${key} as route from ${from}
    where (select 1 ${entries(db, sql`${place}`, sql`r.route = ${key}`, filter)} ${inTurn} limit 1) is not null`);
  return rows.map(({ route }) => route as string);
}

export function* turnsFor(db: Session, place: string, limit: number, filter: LineFilter): Flow<Turn[]> {
  const routes = yield* routesAt(db, place, filter);
  if (!routes.length) return [];
  const rows = yield* db.dialect.forEach(
    db,
    routes,
    (
      route,
    ) => sql`select r.name, r.place, r.priority, r.turn, (select t.credit from ${db.t.turns} t where t.name = r.name) as credit
      ${entries(db, sql`${place}`, sql`r.route = ${route}`, filter)} ${inTurn} limit ${limit}`,
  );
  const turns = new Map(rows.map((row) => [row.name, toTurn(row)]));
  return [...turns.values()].sort((a, b) => a.priority - b.priority || a.turn - b.turn).slice(0, limit);
}

export function* awaitedWindows(db: Session, places: string[], filter: LineFilter): Flow<string[]> {
  const routes = db.dialect.among("r.route", "key", filter.routes);
  const rows = yield* db.dialect.forEach(
    db,
    places,
    (place) => sql`select r.place ${entries(db, place, routes, filter)} limit 1`,
  );
  return rows.map(({ place }) => place as string);
}

/** Follows the lines and turns, once those are written. */
export function* indexTurns(db: Session, { windowArrivals, windowDepartures, turns }: LineChanges): Flow<void> {
  const { dialect, t } = db;
  const partiesOf = (lines: Line[]) => [...new Set(lines.map(({ party }) => party as string))];
  const hasLine = sql`(select 1 from ${t.job_lines} l ${dialect.index("job_lines", "by_party")}
    where l.party = t.name and l.route = t.route limit 1)`;
  yield* db.remove("turn_routes", "name", partiesOf(windowDepartures), sql`and ${hasLine} is null`);
  const arrivals = [...new Map(windowArrivals.map((line) => [`${line.party} ${line.route}`, line])).values()];
  const cells = {
    name: (line: Line) => line.party,
    route: (line: Line) => line.route,
    place: (line: Line) => line.details.place,
    priority: (line: Line) => line.details.priority,
    turn: () => 0,
  };
  for (const part of arrivals.length ? split(batchOf("turn_routes", arrivals, cells)) : [])
    yield* db.query(dialect.upsert(part, ["name", "route"], []));
  const moved = [
    ...partiesOf(arrivals),
    ...turns.flatMap(({ party, place }) => (place.startsWith(windowPrefix) ? party : [])),
  ];
  if (!moved.length) return;
  yield* db.run(sql`update ${t.turn_routes} as r set turn = (select t.turn from ${t.turns} t where t.name = r.name)
    where ${dialect.among("r.name", "key", moved)}`);
}
