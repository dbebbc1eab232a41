import type { Flow, StepGateStore } from "@strandwork/core/backend";
import { codes } from "../schema/job-rows.js";
import { isUnwinding, toWait, waitCells, waitColumns } from "../schema/step-rows.js";
import { driven, type Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

/** A journal within these bounds is deleted in one statement with others. A larger one loses `part` rows at a time. */
const small = { rows: 50, bytes: 2 ** 18 };
const part = 2000;
/** How many journals of each kind one pass takes. */
const perPass = { all: 500, large: 4 };

function* discard(db: Session, all: string[]): Flow<string[]> {
  const { dialect, t } = db;
  const journals = all.slice(0, perPass.all);
  const sizes = yield* dialect.forEach(
    db,
    journals,
    (key) => sql`select ${key} as name, count(*) as n, sum(s.bytes) as bytes
      from (select octet_length(t.body) as bytes from ${t.steps} t where t.name = ${key} limit ${small.rows + 1}) s`,
  );
  const isLarge = ({ n, bytes }: (typeof sizes)[number]) => Number(n) > small.rows || Number(bytes) > small.bytes;
  const large = sizes.filter(isLarge).map(({ name }) => name as string);
  for (const journal of large.slice(0, perPass.large))
    yield* db.run(dialect.deleteSome("steps", sql`name = ${journal}`, part));
  const ending = journals.filter((journal) => !large.includes(journal));
  yield* db.remove("steps", "name", ending);
  const share = Math.ceil(part / Math.max(1, ending.length));
  const waits = ending.length
    ? yield* dialect.forEach(
        db,
        ending,
        (key) =>
          sql`select t.name, t.journal from ${db.via("waits", "by_journal")} where t.journal = ${key} limit ${share + 1}`,
      )
    : [];
  yield* db.remove(
    "waits",
    "name",
    waits.map(({ name }) => name as string),
  );
  const found = new Map<unknown, number>();
  for (const { journal } of waits) found.set(journal, (found.get(journal) ?? 0) + 1);
  return [...all.slice(perPass.all), ...large, ...ending.filter((journal) => Number(found.get(journal)) > share)];
}

export function stepGates(db: Session): StepGateStore {
  const { dialect, t } = db;
  const ofJournal = dialect.index("waits", "by_journal");
  return {
    openWaits: driven(function* (keys, limit) {
      const emitted = (yield* db.pick("events", "name", keys, raw("t.name"))).map(({ name }) => name as string);
      if (!emitted.length) return [];
      const rows = yield* dialect.forEach(
        db,
        emitted,
        (
          key,
        ) => sql`select ${waitColumns(dialect)} from ${db.via("waits", "by_event")} where t.awaits = ${key} and t.answered = 0
          and t.since < (select e.expires_at from ${t.events} e where e.name = ${key}) limit ${limit}`,
      );
      return rows.map(toWait);
    }),
    answer: driven(function* (waits) {
      const rows = yield* db.pick(
        "waits",
        "name",
        waits.map(({ name }) => name),
        raw("t.name"),
        dialect.skipLocked,
      );
      const locked = new Set(rows.map(({ name }) => name as string));
      const { answered, ...others } = waitCells;
      const answering = waits.filter(({ name }) => locked.has(name));
      yield* db.upsert("waits", answering, { ...others, answered: () => 1 }, Object.keys(others));
      return [...locked];
    }),
    answered: driven(function* (journals) {
      const rows = yield* dialect.forEach(
        db,
        journals,
        (key) => sql`select ${key} as journal, ${db.id},
          (select 1 from ${t.waits} c ${ofJournal} where c.journal = ${key} and c.answered = 0 limit 1) as more
          from (select a.job_id from ${t.waits} a ${ofJournal} where a.journal = ${key} and a.answered = 1 limit 1) w
          ${dialect.lookUp("jobs", "primary", raw("t.id = w.job_id"))} where t.stage = ${codes("time")}`,
      );
      return rows.map((row) => ({
        journal: row.journal as string,
        jobId: String(row.id),
        awaitsMore: row.more !== null,
      }));
    }),
    liveChildren: driven(function* (journals, limit) {
      const rows = yield* dialect.forEach(
        db,
        journals,
        (key) => sql`select ${waitColumns(dialect, "w")} from ${t.waits} w ${ofJournal}
          ${dialect.lookUp("jobs", "primary", raw("t.id = w.child_id"))}
          where w.journal = ${key} and w.answered = 0 and t.cancelling = 0
          and not ${isUnwinding(dialect)} order by w.run limit ${limit}`,
      );
      return rows.map(toWait);
    }),
    discard: driven((journals) => discard(db, journals)),
  };
}
