import {
  type Agenda,
  type Awaitable,
  compareClaimOrder,
  type Flow,
  type Gate,
  type GateReader,
  type GateStore,
  type Nudge,
  wait,
  windowPrefix,
} from "@strandwork/core/backend";
import { codes, liveColumns, stagesFrom, startsWith, toJob } from "../schema/job-rows.js";
import type { TableName } from "../schema/tables.js";
import type { Row } from "../statements/queries.js";
import { driven, numberOrNull, type Session, textOrNull } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { isUnexpired, pausesOf, tryLockJobs, withKeysLocked, writeChanges } from "./changes.js";
import { inboxProbe } from "./inbox-rows.js";
import { lineGates } from "./line-gates.js";
import { duePriorities, type Entry, lineUp } from "./lineup.js";
import { pipelineGates } from "./pipeline-gates.js";
import { rosterStore } from "./roster.js";
import { nudge, nudgeCells } from "./signals.js";
import { stepGates } from "./step-gates.js";
import { waitingGroups } from "./waiting-groups.js";

const claimOrder = raw("order by t.priority, t.run_at, t.id");

export function earliest(db: Session, table: TableName, name: string): Sql {
  const column = raw(`t.${name}`);
  return sql`(select ${column} from ${db.via(table, "by_time")} where ${column} is not null order by ${column} limit 1)`;
}

const times = (db: Session) =>
  sql`${db.dialect.now} as now_ms, ${earliest(db, "jobs", "wake_at")} as wake_at, ${earliest(db, "marks", "expires_at")} as mark_at`;

export function* peek(db: Session, inboxNames?: string[]): Flow<Agenda> {
  const inbox = inboxNames?.length ? inboxProbe(db, inboxNames) : raw("null");
  const row = (yield* db.first(sql`select ${times(db)}, ${earliest(db, "schedules", "next_at")} as schedule_at,
    (select t.id from ${db.t.nudges} t order by t.id desc limit 1) as nudge, ${inbox} as inbox,
    (select t.place from ${db.via("turns", "by_place")} where ${startsWith("t.place", windowPrefix)} order by t.place limit 1) as turns,
    (select t.amount from ${db.t.counters} t where t.name = 'pauses') as pauses,
    (select t.roster_digest from ${db.t.admission} t where t.id = 1) as roster`)) as Row;
  const now = Number(row.now_ms);
  const wakes = [row.nudge === null ? null : now, row.wake_at, row.mark_at].filter((at) => at !== null).map(Number);
  return {
    now,
    admitAt: wakes.length ? Math.min(...wakes) : null,
    scheduleAt: numberOrNull(row.schedule_at),
    turns: row.turns !== null,
    pauses: Number(row.pauses),
    roster: textOrNull(row.roster),
    ...(inboxNames && { inbox: row.inbox !== null }),
  };
}

export function* pausedQueues(db: Session): Flow<string[]> {
  return (yield* db.all(sql`select name from ${db.t.paused_queues}`)).map((row) => row.name as string);
}

export const strandHead = (db: Session, strand: Sql) =>
  sql`select ${db.id}, ${raw(db.dialect.asText(db.dialect.place.text))} as place, t.strand, t.behind
    from ${db.via("jobs", "by_strand")} where t.strand = ${strand} order by t.behind, ${db.dialect.place} limit 1`;

/** Deletes by id exactly the rows that it read, so one that commits meanwhile is left for the next pass. */
function* take(db: Session, table: "nudges" | "marks", rest: Sql): Flow<Row[]> {
  if (db.dialect.deleteFirst)
    return yield* db.all(sql`${db.dialect.deleteFirst(table, sql`select t.id ${rest}`)} returning kind, name`);
  const rows = yield* db.all(sql`select ${db.id}, t.kind, t.name ${rest}`);
  yield* db.remove(
    table,
    "id",
    rows.map((row) => String(row.id)),
  );
  return rows;
}

const lowestNudge = (db: Session) => sql`(select n.id from ${db.t.nudges} n order by n.id limit 1)`;
const toNudge = (row: Row) => ({ kind: row.kind, key: row.name }) as Nudge;

function* firstAtGate(db: Session, queues: string[], stage: Gate, limit: number, now: number): Flow<Entry[]> {
  if (stage !== "time") return (yield* lineUp(db, { stage, queues }, limit)).entries;
  const due = { stage, queues, dueBy: now };
  let first: Entry[] = [];
  for (const priorities of yield* duePriorities(db, due)) {
    if (first.length < limit)
      first = first.concat((yield* lineUp(db, { ...due, ...priorities }, limit - first.length)).entries);
  }
  return first;
}

function gateStore(db: Session, agenda: Row): GateStore {
  const { dialect, t } = db;
  const now = Number(agenda.now_ms);
  const isDue = (at: unknown) => at !== null && Number(at) <= now;
  return {
    now,
    takeNudges: driven(function* (limit) {
      const nudges = yield* take(db, "nudges", sql`from ${t.nudges} t where t.id > 0 order by t.id limit ${limit}`);
      const expired = sql`from ${db.via("marks", "by_time")} where t.expires_at <= ${now} order by t.expires_at limit ${limit}`;
      const marks = isDue(agenda.mark_at) ? yield* take(db, "marks", expired) : [];
      return [...nudges, ...marks.map((row) => ({ ...row, kind: "concurrency" }))].map(toNudge);
    }),
    // These have ids below zero, which only the holder of the admission lock writes. To a release that does not defer
    // they are nudges like any other.
    deferred: {
      add: driven(function* (nudges) {
        const lowest = Math.min(0, Number((yield* db.first(sql`select ${lowestNudge(db)} as id`))?.id));
        const numbered = nudges.map((one, i) => ({ ...one, id: String(lowest - 1 - i) }));
        yield* db.insert("nudges", numbered, { id: (one) => one.id, ...nudgeCells });
      }),
      take: driven(function* (limit) {
        const oldest = sql`from ${t.nudges} t where t.id < 0 order by t.id desc limit ${limit}`;
        return Number(agenda.lowest_nudge) < 0 ? (yield* take(db, "nudges", oldest)).map(toNudge) : [];
      }),
    },
    firstWaiters: driven(function* (queues, gate, limit) {
      const ids = (yield* firstAtGate(db, queues, gate, limit, now)).map((entry) => entry.id);
      return (yield* db.pick("jobs", "id", ids, sql`${db.id}, t.strand, t.singleton, t.concurrency_key`)).map(
        (row) => ({
          id: String(row.id),
          strand: row.strand as string | null,
          singleton: row.singleton as string | null,
          concurrencyKey: row.concurrency_key as string | null,
        }),
      );
    }),
    lockDue: driven(function* (limit) {
      if (!isDue(agenda.wake_at)) return [];
      const rows = yield* db.all(sql`select ${liveColumns(dialect)} from ${db.via("jobs", "by_time")}
        where t.wake_at <= ${now} order by t.wake_at limit ${limit} ${dialect.skipLocked}`);
      return yield* withKeysLocked(db, rows.map(toJob));
    }),
    lock: driven((ids) => tryLockJobs(db, ids)),
    unfinished: driven((ids) => db.ids(sql`select ${db.id} from ${dialect.pick("jobs", "id", ids)}`)),
    waitingHeads: driven(function* (strands) {
      const heads = yield* dialect.forEach(
        db,
        strands,
        (strand) => sql`select id, place, strand from (${strandHead(db, strand)}) head where behind = 1`,
      );
      return heads.map((row) => ({ id: String(row.id), position: String(row.place), strand: row.strand as string }));
    }),
    singletonJobs: driven(function* (keys) {
      const rows = yield* db.all(sql`select ${liveColumns(dialect)} from ${db.via("jobs", "by_singleton")}
        where t.singleton is not null and ${dialect.among("t.singleton", "key", keys)}`);
      return rows.map(toJob);
    }),
    jobsOfKeys: driven(function* (keys, stage, limit) {
      const rows = yield* dialect.forEach(
        db,
        keys,
        (key) => sql`select ${db.id}, t.concurrency_key, t.priority, t.run_at from ${db.via("jobs", "by_key")}
          where t.concurrency_key = ${key} and t.stage = ${codes(stage)} ${claimOrder} limit ${limit}`,
      );
      // A union promises no order.
      return rows
        .map((row) => ({
          id: String(row.id),
          concurrencyKey: row.concurrency_key as string,
          priority: Number(row.priority),
          runAt: Number(row.run_at),
        }))
        .sort(compareClaimOrder);
    }),
    keyedJobsOfQueue: driven((queue, stage, limit) =>
      db.ids(sql`select ${db.id} from ${db.via("jobs", "by_stage")}
        where t.stage = ${codes(stage)} and t.queue = ${queue} and t.concurrency_key is not null ${claimOrder} limit ${limit}`),
    ),
    usage: driven(function* (keys) {
      const rows = yield* dialect.forEach(
        db,
        keys,
        (
          key,
        ) => sql`select ${key} as name, count(*) as holders, count(case when t.stage = ${codes("running")} then 1 end) as running,
          (select count(*) from ${t.marks} m ${dialect.index("marks", "by_key")}
            where m.name = ${key} and m.kind = 'start' and ${isUnexpired("m", now)}) as starts
          from ${db.via("jobs", "by_key")}
          where t.concurrency_key = ${key} and ${stagesFrom("ready", "running")}`,
      );
      return rows.map((row) => ({
        key: row.name as string,
        admitted: Number(row.holders) - Number(row.running),
        running: Number(row.running),
        starts: Number(row.starts),
      }));
    }),
    limits: driven(function* (keys) {
      const rows = yield* db.all(sql`select t.name, t.max_running from ${dialect.pick("limits", "name", keys)}
        union all select t.name, 0 ${pausesOf(db, keys)}`);
      const limits = new Map<string, number>();
      for (const { name, max_running } of rows)
        limits.set(name as string, Math.min(Number(max_running), limits.get(name as string) ?? Infinity));
      return Array.from(limits, ([key, limit]) => ({ key, limit }));
    }),
    pausedQueues: driven(() => pausedQueues(db)),
    roster: rosterStore(db, textOrNull(agenda.roster_digest)),
    write: driven((changes) => writeChanges(db, changes)),
    nudge: driven((nudges) => nudge(db, nudges)),
    lines: lineGates(db),
    pipelines: pipelineGates(db),
    steps: stepGates(db),
  };
}

export function* readGates<T>(db: Session, routine: (store: GateReader) => Awaitable<T>): Flow<T> {
  const store = gateStore(db, { now_ms: yield* db.now() });
  return yield* wait(routine({ ...store, waitingGroups: driven((sample) => waitingGroups(db, store, sample)) }));
}

export function* admit<T>(db: Session, routine: (store: GateStore) => Awaitable<T>): Flow<T | undefined> {
  const agenda = yield* db.first(
    sql`select ${times(db)}, ${lowestNudge(db)} as lowest_nudge, t.roster_digest
      from ${db.t.admission} t where t.id = 1 ${db.dialect.skipLocked}`,
  );
  if (!agenda) return undefined;
  const result = yield* wait(routine(gateStore(db, agenda)));
  // The caller goes on until the gates are quiet. Hinting them would have workers wake each other over a locked row.
  db.hints.delete("gates");
  return result;
}
