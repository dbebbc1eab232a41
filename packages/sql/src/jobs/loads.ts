import {
  depthsFor,
  drawIds,
  type Flow,
  type KeyLimits,
  type KeyLoad,
  type KeyRow,
  keysOf,
  type NewJob,
} from "@strandwork/core/internal";
import { marksOf } from "../admission/gates.js";
import { rowsIn } from "../rows/rows.js";
import type { Session } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { latest } from "./caller-locks.js";
import { codes, stagesFrom } from "./spelling.js";

function* countLoads(db: Session, locked: KeyRow[], jobs: NewJob[]): Flow<KeyLoad[]> {
  const depths = depthsFor(jobs);
  const inserted = new Map(locked.map((row) => [row.key, row.inserted]));
  const count = (rows: Sql, limit = depths.jobs) =>
    sql`(select count(*) from (select 1 as one ${rows} limit ${limit}) counted)`;
  const rows = yield* latest(db, (view) =>
    view.dialect.forEach(view, [...inserted.keys()], (key) => {
      const ofKey = sql`from ${view.via("jobs", "by_line")} where t.line = ${key}`;
      const unclaimed = sql`t.stage not in (${codes("prefetched", "running")})`;
      const inLines = sql`from ${view.t.job_keys} k ${view.dialect.index("job_keys", "by_key")}
        ${view.dialect.lookUp("jobs", "primary", raw("t.id = k.id"))} where k.name = ${key} and k.finished = 0`;
      return sql`select ${key} as name, ${count(sql`${ofKey} and ${unclaimed}`)} as waiting,
        ${count(sql`${inLines} and ${unclaimed}`)} as waiting_in_lines, ${count(inLines)} as in_lines,
        (select count(*) ${ofKey} and ${stagesFrom("prefetched", "running")}) as claimed,
        ${count(marksOf(view, key, "enqueue", view.dialect.now), depths.marks)} as enqueues,
        (select g.inserted from ${view.t.enqueue_keys} g where g.name = ${key} and g.kind = 'limited') as inserted`;
    }),
  );
  return rows.map((row) => {
    const key = row.name as string;
    // Another connection cannot see this transaction's earlier inserts. They are what the key's row lacks there.
    const own = Number(inserted.get(key)) - Number(row.inserted ?? 0);
    const waiting = Number(row.waiting) + own;
    return {
      key,
      waiting: waiting + Number(row.waiting_in_lines),
      unfinished: waiting + Number(row.claimed) + Number(row.in_lines),
      enqueues: Number(row.enqueues) + own,
    };
  });
}

/** A key with fewer jobs than this is quick to count. */
const large = 1000;
/** In milliseconds. */
const countKept = 5000;

const limitsOf = (limits: KeyLimits) => ({
  jobs: Math.min(limits.enqueueLimit ?? Infinity, limits.totalLimit ?? Infinity),
  enqueues: limits.enqueueThrottle?.limit ?? Infinity,
});

function* drawId(db: Session): Flow<bigint> {
  return BigInt((yield* drawIds(rowsIn(db), 1))[0] as string);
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
  *count(db: Session, locked: KeyRow[], jobs: NewJob[], mayRemember: boolean): Flow<KeyLoad[]> {
    const now = performance.now();
    const known = new Map<string, Counted>();
    for (const { key } of locked) {
      const count = this.#counts.get(key);
      if (count && now < count.until) known.set(key, count);
    }
    keepFitting(jobs, known);
    if (known.size) keepFitting(jobs, known, yield* drawId(db));
    const roomy = [...known.keys()].map((key) => ({ key, waiting: 0, unfinished: 0, enqueues: 0 }));
    const unknown = locked.filter(({ key }) => !known.has(key));
    const loads = unknown.length ? yield* countLoads(db, unknown, jobs) : [];
    for (const { key } of loads) this.#counts.delete(key);
    const worthKeeping = loads.filter((load) => Math.max(load.unfinished, load.enqueues) >= large);
    if (mayRemember && worthKeeping.length) this.#remember(jobs, worthKeeping, yield* drawId(db));
    return [...roomy, ...loads];
  }

  #remember(jobs: NewJob[], loads: KeyLoad[], from: bigint) {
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
