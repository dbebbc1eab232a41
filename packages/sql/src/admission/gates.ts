import {
  type AdmissionLock,
  type Flow,
  type Gate,
  idsOf,
  type KeyUsage,
  type Nudge,
  newestProbe,
  type Selection,
  tables,
  timeProbes,
} from "@strandwork/core/internal";
import { duePriorities, lineUp } from "../claiming/lineup.js";
import { codes, stagesFrom } from "../jobs/spelling.js";
import { probeColumns, probed } from "../rows/firsts.js";
import { sourceOf } from "../rows/select.js";
import { type Session, textOrNull } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";

export function* lockAdmission(db: Session): Flow<AdmissionLock | undefined> {
  const probes = [...timeProbes, newestProbe("deferred_nudges")];
  const row = yield* db.first(
    sql`select ${probeColumns(db, probes)}, t.digest from ${db.t.state} t where t.name = 'admission' ${db.dialect.skipLocked}`,
  );
  if (!row) return undefined;
  const { now, values } = probed(probes, row);
  const [wakeAt = null, markAt = null, deferred] = values as (number | null)[];
  return { now, roster: textOrNull(row.digest), wakeAt, markAt, hasDeferred: deferred !== null };
}

export function* take(db: Session, table: "nudges" | "deferred_nudges" | "marks", selection: Selection): Flow<Nudge[]> {
  const { deleteFirst, deleteFrom, pick } = db.dialect;
  const source = sourceOf(db, tables[table], selection);
  const rows = yield* db.all(
    deleteFirst
      ? sql`${deleteFirst(table, sql`select t.id from ${source}`)} returning kind, name`
      : sql`select ${db.id}, t.kind, t.name from ${source}`,
  );
  const ids = deleteFirst ? [] : rows.map((row) => String(row.id));
  if (ids.length) yield* db.query(sql`${deleteFrom} ${pick(table, "id", ids)}`);
  return rows.map((row) => ({ kind: row.kind, key: row.name }) as Nudge);
}

export function* firstAtGate(db: Session, queues: string[], stage: Gate, limit: number, now: number): Flow<string[]> {
  if (stage !== "time") return idsOf((yield* lineUp(db, { stage, queues }, limit)).entries);
  const due = { stage, queues, dueBy: now };
  let first: string[] = [];
  for (const priorities of yield* duePriorities(db, due)) {
    if (first.length < limit)
      first = first.concat(idsOf((yield* lineUp(db, { ...due, ...priorities }, limit - first.length)).entries));
  }
  return first;
}

/** A key's unexpired marks, as `m`. The sum keeps the planner off the index by time, through which it would read every key's. */
export const marksOf = (db: Session, key: Sql, kind: "start" | "enqueue", now: Sql | number) =>
  sql`from ${db.t.marks} m ${db.dialect.index("marks", "by_key")} where m.name = ${key} and m.kind = ${raw(`'${kind}'`)} and m.expires_at + 0 > ${now}`;

export const holderColumns = sql`count(*) as holders, count(case when t.stage = ${codes("running")} then 1 end) as running`;

export const holdersIn = (row: Record<string, unknown>) => ({
  key: row.name as string,
  admitted: Number(row.holders) - Number(row.running),
  running: Number(row.running),
});

export function* usage(db: Session, keys: string[], now: number): Flow<KeyUsage[]> {
  const rows = yield* db.dialect.forEach(
    db,
    keys,
    (key) => sql`select ${key} as name, ${holderColumns}, (select count(*) ${marksOf(db, key, "start", now)}) as starts
      from ${db.via("jobs", "by_line")} where t.line = ${key} and ${stagesFrom("ready", "running")}`,
  );
  return rows.map((row) => ({ ...holdersIn(row), starts: Number(row.starts) }));
}
