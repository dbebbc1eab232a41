import { type Flow, type KeyLimits, type KeyLoad, keysOf, type NewJob, wait } from "@strandwork/core/backend";
import { codes, stageCodes, stagesFrom } from "../schema/job-rows.js";
import { batchOf } from "../statements/batch.js";
import type { Script, Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { isUnexpired } from "./changes.js";

/** Reads what is committed at this moment, even from inside a caller's old snapshot. */
export function* latest<T>(db: Session, script: Script<T>): Flow<T> {
  const elsewhere = db.committed && (yield* db.committed());
  return elsewhere ? yield* wait(elsewhere(script)) : yield* script(db);
}

/** A key's load, and the count of inserts in its guard row. */
export type GuardedLoad = KeyLoad & { inserted: number };

/** Takes each key's count of inserts, as this transaction has it. */
export type Count = (db: Session, inserted: Map<string, number>, jobs: NewJob[]) => Flow<GuardedLoad[]>;

/** Counts only as far as the jobs' limits, so a small limit costs little whatever the key holds. */
export const countLoads: Count = function* (db, inserted, jobs) {
  const all = jobs.flatMap(keysOf);
  const highest = (limitOf: (limits: KeyLimits) => number) =>
    all.reduce((most, one) => Math.max(most, limitOf(one)), 0);
  const mostJobs = highest(({ enqueueLimit = 0, totalLimit = 0 }) => Math.max(enqueueLimit, totalLimit));
  const mostMarks = highest(({ enqueueThrottle }) => enqueueThrottle?.limit ?? 0);
  const upTo = (limit: number, rows: Sql) =>
    sql`(select count(*) from (select 1 as one ${rows} limit ${limit}) counted)`;
  const rows = yield* latest(db, (view) =>
    view.dialect.forEach(view, [...inserted.keys()], (key) => {
      const ofKey = sql`from ${view.via("jobs", "by_key")} where t.concurrency_key = ${key}`;
      const claimed = codes("prefetched", "running");
      const marks = sql`from ${view.via("marks", "by_key")}
        where t.name = ${key} and t.kind = 'enqueue' and ${isUnexpired("t", view.dialect.now)}`;
      const inLines = sql`from ${view.t.job_keys} k ${view.dialect.index("job_keys", "by_key")}
        ${view.dialect.lookUp("jobs", "primary", raw("t.id = k.id"))} where k.name = ${key}`;
      // Each of the jobs may find that its twin has expired, and take that off the count.
      const count = (rows: Sql) => upTo(mostJobs && mostJobs + jobs.length, rows);
      return sql`select ${key} as name, ${count(sql`${ofKey} and t.stage not in (${claimed})`)} as waiting,
        ${count(sql`${inLines} and t.stage not in (${claimed})`)} as waiting_in_lines, ${count(inLines)} as in_lines,
        (select count(*) ${ofKey} and ${stagesFrom("prefetched", "running")}) as claimed, ${upTo(mostMarks, marks)} as enqueues,
        (select g.inserted from ${view.t.guards} g where g.name = ${key}) as inserted`;
    }),
  );
  return rows.map((row) => {
    const key = row.name as string;
    const total = inserted.get(key) as number;
    // Another connection cannot see this transaction's earlier inserts. They are what its guard row lacks.
    const own = total - Number(row.inserted ?? 0);
    const waiting = Number(row.waiting) + own;
    return {
      key,
      waiting: waiting + Number(row.waiting_in_lines),
      unfinished: waiting + Number(row.claimed) + Number(row.in_lines),
      enqueues: Number(row.enqueues) + own,
      inserted: total,
    };
  });
};

export function* lockLoads(db: Session, keys: string[], jobs: NewJob[], count: Count): Flow<GuardedLoad[]> {
  if (!keys.length) return [];
  const guards = yield* db.lockOrMake("guards", "name", keys, raw("name, inserted"));
  return yield* count(db, new Map(guards.map((row) => [row.name as string, Number(row.inserted)])), jobs);
}

/** A key with fewer jobs than this is quick to count. */
const large = 1000;
/** In milliseconds. */
const countKept = 5000;

const limitsOf = (limits: KeyLimits) => ({
  jobs: Math.min(limits.enqueueLimit ?? Infinity, limits.totalLimit ?? Infinity),
  enqueues: limits.enqueueThrottle?.limit ?? Infinity,
});

/** Draws a job's id, by storing a job and deleting it again. No one else ever sees it. */
function* drawId(db: Session): Flow<bigint> {
  const [zero, empty] = [() => 0, () => ""];
  const cells = {
    created_at: zero,
    run_at: zero,
    stage: () => stageCodes.held,
    queue: empty,
    name: empty,
    tag: empty,
    payload: empty,
  };
  const id = yield* db.dialect.insertOne(db, batchOf("jobs", [undefined], cells));
  yield* db.remove("jobs", "id", [id]);
  return BigInt(id);
}

/** What a key had before the id `from` was drawn. A count that its limits did not need is `Infinity`. */
type Counted = { jobs: number; enqueues: number; from: bigint; until: number };

/** Leaves in `counts` only the keys whose jobs are sure to be within their limits, once ids have been drawn up to `last`. */
function keepFitting(jobs: NewJob[], counts: Map<string, Counted>, last?: bigint) {
  for (const one of counts.size ? jobs.flatMap(keysOf) : []) {
    const count = counts.get(one.key);
    if (!count) continue;
    const drawn = Number((last ?? count.from) - count.from);
    const added = drawn < 0 ? Infinity : drawn + jobs.length;
    const limits = limitsOf(one);
    if (count.jobs + added > limits.jobs || count.enqueues + added > limits.enqueues) counts.delete(one.key);
  }
}

/**
 * Spares a large key from being counted at every enqueue. Each job that anyone enqueues draws an id, so a key has at
 * most as many jobs as when it was last counted, plus the ids drawn since. While that is within the limit, so is the key.
 */
export class RecentCounts {
  readonly #counts = new Map<string, Counted>();

  /** `mayRemember` is false where a rollback could let the same ids be drawn again. */
  counter(mayRemember: boolean): Count {
    return (db, inserted, jobs) => this.#count(db, inserted, jobs, mayRemember);
  }

  *#count(db: Session, inserted: Map<string, number>, jobs: NewJob[], mayRemember: boolean): Flow<GuardedLoad[]> {
    const now = performance.now();
    const known = new Map<string, Counted>();
    for (const key of inserted.keys()) {
      const count = this.#counts.get(key);
      if (count && now < count.until) known.set(key, count);
    }
    keepFitting(jobs, known);
    if (known.size) keepFitting(jobs, known, yield* drawId(db));
    const roomy = [...known.keys()].map((key) => ({
      key,
      waiting: 0,
      unfinished: 0,
      enqueues: 0,
      inserted: inserted.get(key) as number,
    }));
    const unknown = new Map([...inserted].filter(([key]) => !known.has(key)));
    const loads = unknown.size ? yield* countLoads(db, unknown, jobs) : [];
    for (const { key } of loads) this.#counts.delete(key);
    const worthKeeping = loads.filter((load) => Math.max(load.unfinished, load.enqueues) >= large);
    if (mayRemember && worthKeeping.length) this.#remember(jobs, worthKeeping, yield* drawId(db));
    return [...roomy, ...loads];
  }

  #remember(jobs: NewJob[], loads: GuardedLoad[], from: bigint) {
    if (this.#counts.size > 1000) this.#counts.clear();
    // A count is whole if it stayed below some limit, since it stops only at the highest.
    const whole = (count: number, kind: "jobs" | "enqueues") =>
      jobs.flatMap(keysOf).some((one) => count < limitsOf(one)[kind] && limitsOf(one)[kind] < Infinity)
        ? count
        : Infinity;
    for (const { key, unfinished, enqueues } of loads) {
      const counts = { jobs: whole(unfinished, "jobs"), enqueues: whole(enqueues, "enqueues") };
      this.#counts.set(key, { ...counts, from, until: performance.now() + countKept });
    }
  }
}
