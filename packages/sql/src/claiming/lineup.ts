import { compareClaimOrder, type Flow, type Stage } from "@strandwork/core/internal";
import type { Bookmark } from "../dialect/dialect.js";
import { codes } from "../jobs/spelling.js";
import type { Session } from "../statements/session.js";
import { nothing, raw, type Sql, sql } from "../statements/sql.js";

// Reads, which take no lock, of the stage index. It is ordered by stage, queue, priority, time and id.

/** A job's spot in claim order. */
export interface Entry extends Bookmark {
  queue: string;
}

export interface Priorities {
  minPriority?: number;
  maxPriority?: number;
}

/** Which jobs of a stage are wanted. */
export interface Search extends Priorities {
  stage: Stage;
  queues: string[];
  after?: Bookmark;
  /** The latest `orderAt`. */
  dueBy?: number;
  /** Further conditions on the job `t`, each starting with `and`. */
  condition?: Sql;
}

const t = raw("t");
const [highestPriority, highestId] = [2 ** 31 - 1, String(2n ** 63n - 1n)];

/** Holds the index entry `e` to one side of a bookmark, in the spelling that the database can seek by. */
export function side(db: Session, e: Sql, which: ">" | "<=", { priority, orderAt, id }: Bookmark): Sql {
  const [last, strictly] = [raw(which), raw(which[0] as string)];
  if (db.dialect.seeksByRow)
    return sql`and (${e}.priority, ${e}.order_at, ${e}.id) ${last} (${priority}, ${orderAt}, ${BigInt(id)})`;
  return sql`and (${e}.priority ${strictly} ${priority} or ${e}.priority = ${priority} and ${e}.order_at ${strictly} ${orderAt}
    or ${e}.priority = ${priority} and ${e}.order_at = ${orderAt} and ${e}.id ${last} ${BigInt(id)})`;
}

/** A single priority is spelled as one, so that a bound on the time ends the scan. */
export function withinPriorities(e: Sql, { minPriority: min, maxPriority: max }: Priorities): Sql {
  if (min !== undefined && min === max) return sql`and ${e}.priority = ${min}`;
  return sql`${min === undefined ? nothing : sql`and ${e}.priority >= ${min}`}
    ${max === undefined ? nothing : sql`and ${e}.priority <= ${max}`}`;
}

export const inStage = (db: Session, stage: Stage, queue: Sql, condition: Sql) =>
  sql`from ${db.via("jobs", "by_stage")} where t.stage = ${codes(stage)} and t.queue = ${queue} ${condition}
    order by t.stage, t.queue, t.priority, t.order_at, t.id`;

/** The `nth` job of each queue that has so many, heeding neither `maxPriority` nor `dueBy`. */
function* nthOfEach(db: Session, search: Search, nth: number): Flow<Entry[]> {
  const { stage, queues, after, minPriority, condition = nothing } = search;
  const from = sql`${withinPriorities(t, { minPriority })} ${after ? side(db, t, ">", after) : nothing} ${condition}`;
  const select = (queue: Sql) => sql`select ${queue} as queue,
    (select concat_ws(',', t.id, t.priority, t.order_at) ${inStage(db, stage, queue, from)} limit 1 offset ${nth - 1}) as entry`;
  const keys = db.dialect.keyTable(queues);
  // One select over a table of the queues costs far less than one for each, but in it MySQL cannot seek to a priority.
  const rows = yield* minPriority === undefined
    ? db.all(sql`${select(keys.key)} from ${keys.from}`)
    : db.dialect.forEach(db, queues, select);
  return rows.flatMap(({ queue, entry }) => {
    if (entry === null) return [];
    const [id, priority, orderAt] = String(entry).split(",") as [string, string, string];
    return { id, priority: Number(priority), orderAt: Number(orderAt), queue: queue as string };
  });
}

/**
 * A bookmark that has about `limit` jobs before it over all the queues, or `undefined` if there are not many more in all.
 * It marks each queue a few jobs in, and then moves the earliest marks deeper, fewer of them each time.
 */
function* horizon(db: Session, search: Search, limit: number): Flow<Bookmark | undefined> {
  let depth = Math.ceil(limit / search.queues.length);
  let marks = (yield* nthOfEach(db, search, depth)).sort(compareClaimOrder);
  while (marks.length && depth < limit) {
    depth = Math.min(limit, Math.max(8 * depth, Math.ceil(limit / marks.length)));
    const queues = marks.splice(0, Math.ceil((2 * limit) / depth)).map((mark) => mark.queue);
    marks = marks.concat(yield* nthOfEach(db, { ...search, queues }, depth)).sort(compareClaimOrder);
  }
  return marks[0];
}

export interface Lineup {
  entries: Entry[];
  /** Where to go on from, unless there are no more. */
  reached: Bookmark | undefined;
}

/**
 * The first jobs of all the queues together, in claim order: at most `limit`, and perhaps only a quarter of that
 * though there are more. Reading `limit` of each queue would cost as much again for every one of them.
 */
export function* lineUp(db: Session, search: Search, limit: number): Flow<Lineup> {
  const { stage, queues, after, minPriority, maxPriority = highestPriority, dueBy, condition = nothing } = search;
  if (!queues.length) return { entries: [], reached: undefined };
  const end = { priority: maxPriority, orderAt: dueBy ?? Number.MAX_SAFE_INTEGER, id: highestId };
  const mark = yield* horizon(db, search, limit);
  const last = mark && compareClaimOrder(mark, end) < 0 ? mark : end;
  const rows = yield* db.all(sql`select ${db.id}, t.priority, t.order_at, t.queue from ${db.via("jobs", "by_stage")}
    where t.stage = ${codes(stage)} and ${db.dialect.among("t.queue", "key", queues)} ${side(db, t, "<=", last)}
      ${after ? side(db, t, ">", after) : withinPriorities(t, { minPriority })}
      ${dueBy === undefined ? nothing : sql`and ${raw(db.dialect.unindexed("t.order_at"))} <= ${dueBy}`} ${condition}
    order by t.priority, t.order_at, t.id limit ${limit}`);
  const entries = rows.map((row) => ({
    id: String(row.id),
    priority: Number(row.priority),
    orderAt: Number(row.order_at),
    queue: row.queue as string,
  }));
  const reached = entries.length === limit ? entries.at(-1) : last;
  return { entries, reached: reached === end ? undefined : reached };
}

const mostHops = 32;

/**
 * The priorities that have a job whose `orderAt` is no later than `dueBy`, most urgent first. One scan for such jobs
 * would walk all the later ones of each priority. Past `mostHops` priorities, the last range holds all the rest.
 */
export function* duePriorities(db: Session, search: Search & { dueBy: number }): Flow<Priorities[]> {
  const { stage, queues, maxPriority, dueBy } = search;
  const due: Priorities[] = [];
  let firsts = yield* nthOfEach(db, { stage, queues }, 1);
  let minPriority = search.minPriority ?? -(2 ** 31);
  for (let hops = 0; hops < mostHops; hops++) {
    const passed = firsts.filter(({ priority }) => priority < minPriority).map(({ queue }) => queue);
    firsts = firsts.filter(({ priority }) => priority >= minPriority);
    if (passed.length) firsts = firsts.concat(yield* nthOfEach(db, { stage, queues: passed, minPriority }, 1));
    const [next] = firsts.sort(compareClaimOrder);
    if (!next || next.priority > (maxPriority ?? Infinity)) return due;
    if (next.orderAt <= dueBy) due.push({ minPriority: next.priority, maxPriority: next.priority });
    if (next.priority >= (maxPriority ?? highestPriority)) return due;
    minPriority = next.priority + 1;
  }
  return [...due, { minPriority, maxPriority }];
}
