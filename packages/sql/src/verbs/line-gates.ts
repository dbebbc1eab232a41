import {
  type Flow,
  type Line,
  type LineChanges,
  type LineGateStore,
  linePrefix,
  type Stage,
  type Turn,
} from "@strandwork/core/backend";
import { codes, liveColumns, stageCodes, startsWith, toJob } from "../schema/job-rows.js";
import type { Row } from "../statements/queries.js";
import { driven, numberOrNull, type Session, textOrNull } from "../statements/session.js";
import { nothing, raw, type Sql, sql } from "../statements/sql.js";
import { inStage } from "./lineup.js";
import { awaitedWindows, indexTurns, toTurn, turnsFor } from "./turn-routes.js";

const lineColumns = ({ dialect }: Session) =>
  raw(
    `t.name, t.queue, t.route, t.party, t.priority, t.run_at, ${dialect.asText("t.job_id")} as job_id, t.weight, t.details`,
  );

const toLine = (row: Row): Line => ({
  name: row.name as string,
  queue: row.queue as string,
  route: row.route as string,
  party: textOrNull(row.party),
  rank: Number(row.priority),
  runAt: Number(row.run_at),
  id: String(row.job_id),
  weight: numberOrNull(row.weight),
  details: JSON.parse(row.details as string),
});

export function* readLines(db: Session, names: string[]): Flow<Line[]> {
  return (yield* db.pick("job_lines", "name", names, lineColumns(db))).map(toLine);
}

const turnCells = {
  name: (turn: Turn) => turn.party,
  place: (turn: Turn) => turn.place,
  priority: (turn: Turn) => turn.priority,
  turn: (turn: Turn) => turn.turn,
  credit: (turn: Turn) => turn.credit,
};

const atGate = (db: Session, name: Sql) => sql`from ${db.via("jobs", "by_key")}
  where t.concurrency_key = ${name} and t.stage = ${codes("concurrency")} order by t.priority, t.run_at, t.id`;

/**
 * Some lines as `s`, and their jobs as `t`. A line may be vast, so each stage is looked up by itself: given a list,
 * MySQL reads the whole line, and given a constant, PostgreSQL may prefer the stage index.
 */
function jobsOfLines(db: Session, lines: Sql, name: string, stages: Stage[]): Sql {
  const each = stages.map((stage) => `select ${stageCodes[stage]} as stage`).join(" union all ");
  return sql`from ${lines} cross join (${raw(`${each} limit ${stages.length}`)}) g
    ${db.dialect.lookUp("jobs", "by_key", raw(`t.concurrency_key = s.${name} and t.stage = g.stage`))}`;
}

const stakesByPlace = (db: Session) => sql`${db.t.stakes} s ${db.dialect.index("stakes", "by_place")}`;

export const stakedWhere = (db: Session, condition: Sql, ...stages: Stage[]) =>
  sql`${jobsOfLines(db, stakesByPlace(db), "line", stages)} where ${condition}`;

const staked = (db: Session, place: Sql, ...stages: Stage[]) => stakedWhere(db, sql`s.place = ${place}`, ...stages);

const ofTenant = (db: Session, key: Sql, ...stages: Stage[]) =>
  sql`${jobsOfLines(db, sql`${db.t.job_lines} s`, "name", stages)} where s.name > ${key} and s.name < concat(${key}, '~')`;

/** Of all keys, only a tenant's starts as lines do. */
const holdersOf = (key: string) => (key.startsWith(linePrefix) ? ofTenant : staked);

const onRoutes = (db: Session, column: string, routes: string[] | undefined) =>
  routes ? sql`and ${db.dialect.among(column, "key", routes)}` : nothing;

function* write(db: Session, changes: LineChanges): Flow<void> {
  const { lastTurn, leftParties } = changes;
  yield* db.upsert("job_lines", changes.lines, {
    name: (line) => line.name,
    queue: (line) => line.queue,
    route: (line) => line.route,
    party: (line) => line.party,
    priority: (line) => line.rank,
    run_at: (line) => line.runAt,
    job_id: (line) => line.id,
    weight: (line) => line.weight,
    details: (line) => JSON.stringify(line.details),
  });
  yield* db.upsert("turns", changes.turns, turnCells);
  yield* db.upsert("turns", changes.newTurns, turnCells, Object.keys(turnCells));
  yield* db.upsert("stakes", changes.stakes, {
    name: (stake) => stake.name,
    place: (stake) => stake.place,
    line: (stake) => stake.line,
    reserves: (stake) => Number(stake.reserves),
  });
  yield* db.remove("job_lines", "name", changes.removedLines);
  yield* db.remove("stakes", "name", changes.removedStakes);
  const empty = sql`and (select 1 from ${db.t.job_lines} l ${db.dialect.index("job_lines", "by_party")} where l.party = t.name limit 1) is null`;
  yield* db.remove("turns", "name", leftParties, empty);
  yield* indexTurns(db, changes);
  if (lastTurn !== undefined) yield* db.upsert("counters", [lastTurn], { name: () => "turn", amount: (turn) => turn });
}

export function lineGates(db: Session): LineGateStore {
  const { dialect, t } = db;
  const forEach = function* (keys: string[], query: (key: Sql) => Sql): Flow<Row[]> {
    return keys.length ? yield* dialect.forEach(db, keys, query) : [];
  };
  return {
    state: driven(function* () {
      const isTenant = startsWith("t.name", linePrefix);
      const row = yield* db.first(sql`select (select t.name from ${t.job_lines} t order by t.name desc limit 1) as line,
        (select t.amount from ${t.counters} t where t.name = 'turn') as turn,
        coalesce((select t.name from ${t.limits} t where ${isTenant} order by t.name limit 1),
          (select t.name from ${db.via("marks", "by_key")} where ${isTenant} order by t.name limit 1)) as tenant`);
      return { inUse: row?.line !== null, limitsTenants: row?.tenant !== null, lastTurn: Number(row?.turn) };
    }),
    get: driven((names) => readLines(db, names)),
    sample: driven(function* (names) {
      return (yield* forEach(names, (name) => sql`select ${liveColumns(dialect)} ${atGate(db, name)} limit 1`)).map(
        toJob,
      );
    }),
    waiters: driven(function* (names, limit) {
      const rows = yield* forEach(
        names,
        (name) => sql`select ${db.id}, t.concurrency_key, t.priority, t.run_at ${atGate(db, name)} limit ${limit}`,
      );
      return rows.map((row) => ({
        id: String(row.id),
        concurrencyKey: row.concurrency_key as string,
        priority: Number(row.priority),
        runAt: Number(row.run_at),
      }));
    }),
    turns: driven(function* (places, limit) {
      const rows = yield* forEach(
        places,
        (place) => sql`select t.name, t.place, t.priority, t.turn, t.credit from ${db.via("turns", "by_place")}
        where t.place = ${place} order by t.priority, t.turn limit ${limit}`,
      );
      return rows.map(toTurn);
    }),
    turnsFor: driven((place, limit, filter) => turnsFor(db, place, limit, filter)),
    awaited: driven((places, filter) => awaitedWindows(db, places, filter)),
    inParties: driven(function* (parties, limit, routes) {
      const rows = yield* forEach(
        parties,
        (party) => sql`select ${lineColumns(db)} from ${db.via("job_lines", "by_party")}
        where t.party = ${party} ${onRoutes(db, "t.route", routes)} order by t.priority, t.run_at, t.job_id limit ${limit}`,
      );
      return rows.map(toLine);
    }),
    usage: driven(function* (keys) {
      const count = (holders: typeof staked) =>
        forEach(
          keys.filter((key) => holdersOf(key) === holders),
          (key) => sql`select ${key} as name, count(*) as holders,
        count(case when t.stage = ${codes("running")} then 1 end) as running,
        (select count(*) from ${t.stakes} r ${dialect.index("stakes", "by_place")} where r.place = ${key} and r.reserves = 1) as reserved
        ${holders(db, key, "ready", "prefetched", "running")}`,
        );
      const rows = [...(yield* count(staked)), ...(yield* count(ofTenant))];
      return rows.map((row) => ({
        key: row.name as string,
        admitted: Number(row.holders) - Number(row.running),
        running: Number(row.running),
        reserved: Number(row.reserved),
      }));
    }),
    reservers: driven(function* (keys) {
      const rows = yield* keys
        ? forEach(keys, (key) => sql`select s.line from ${stakesByPlace(db)} where s.place = ${key} and s.reserves = 1`)
        : db.all(sql`select s.line from ${t.stakes} s where s.reserves = 1`);
      return yield* readLines(db, [...new Set(rows.map((row) => row.line as string))]);
    }),
    readyOfKey: driven(function* (key, limit) {
      const rows = yield* forEach(
        [key],
        (one) => sql`select ${db.id} ${holdersOf(key)(db, one, "ready")} limit ${limit}`,
      );
      return rows.map(({ id }) => String(id));
    }),
    readyAt: driven(function* (places) {
      const rows = yield* forEach(
        places,
        (
          place,
        ) => sql`select s.place, coalesce(t.route, t.name) as route, t.priority, count(*) as n, max(t.run_at) as latest
        ${staked(db, place, "ready")} group by 1, 2, 3`,
      );
      return rows.map((row) => ({
        place: row.place as string,
        route: row.route as string,
        priority: Number(row.priority),
        count: Number(row.n),
        last: Number(row.latest),
      }));
    }),
    lightest: driven(function* (queues) {
      const rows = yield* forEach(
        queues,
        (queue) => sql`select t.queue, t.weight from ${db.via("job_lines", "by_weight")}
        where t.queue = ${queue} and t.weight > 0 order by t.weight limit 1`,
      );
      return rows.map((row) => ({ queue: row.queue as string, weight: Number(row.weight) }));
    }),
    readyBehind: driven(function* (queue, priority, ahead) {
      const ready = inStage(db, "ready", sql`${queue}`, sql`and t.priority = ${priority}`);
      return numberOrNull((yield* db.first(sql`select t.run_at ${ready} limit 1 offset ${ahead}`))?.run_at);
    }),
    write: driven((changes) => write(db, changes)),
  };
}
