import { compareClaimOrder, type Flow, type Stage } from "@strandwork/core/backend";
import type { Bookmark } from "../dialect.js";
import { codes } from "../job-rows.js";
import type { Session } from "../session.js";
import { nothing, type Sql, sql } from "../sql.js";

// Reads, which take no lock, of the stage index. It is ordered by stage, queue, priority, time and id.

/** A job's place in claim order. */
export interface Entry extends Bookmark {
  queue: string;
}

/** The jobs of one queue in claim order, as `t`, from `from` to before `limit`. */
type Scan = (queue: Sql) => Sql;

export const inStage = (db: Session, stage: Stage, queue: Sql, condition = nothing) =>
  sql`from ${db.via("jobs", "by_stage")} where t.stage = ${codes(stage)} and t.queue = ${queue} ${condition}
    order by t.stage, t.queue, t.priority, t.run_at, t.id`;

function* entries(db: Session, queues: string[], scan: Scan, limit: number): Flow<Entry[]> {
  const rows = yield* db.dialect.forEach(
    db,
    queues,
    (queue) => sql`select ${db.id}, t.priority, t.run_at, t.queue ${scan(queue)} limit ${limit}`,
  );
  return rows.map((row) => ({
    id: String(row.id),
    priority: Number(row.priority),
    runAt: Number(row.run_at),
    queue: row.queue as string,
  }));
}

/** The first job in this stage of each queue that has any, in one statement however many queues there are. */
function* heads(db: Session, stage: Stage, queues: string[]): Flow<Entry[]> {
  const { from, key } = db.dialect.keyTable(queues);
  const rows = yield* db.all(sql`select ${key} as queue,
    (select concat_ws(',', t.id, t.priority, t.run_at) ${inStage(db, stage, key)} limit 1) as head from ${from}`);
  return rows.flatMap(({ queue, head }) => {
    if (head === null) return [];
    const [id, priority, runAt] = String(head).split(",") as [string, string, string];
    return { id, priority: Number(priority), runAt: Number(runAt), queue: queue as string };
  });
}

/**
 * The first `limit` jobs that `scan` gives over all the queues. Reading that many of each would cost as much again for
 * every queue, so it reads a few of each, and then more of only those that can still have an earlier job.
 */
export function* lineUp(db: Session, stage: Stage, queues: string[], scan: Scan, limit: number): Flow<Entry[]> {
  // For each queue with jobs unread: a place that they do not come before, and how many were read.
  const unread = new Map((yield* heads(db, stage, queues)).map((head) => [head.queue, { from: head, depth: 0 }]));
  let first: Entry[] = [];
  for (;;) {
    const last = first[limit - 1];
    const open = [...unread.values()]
      .filter(({ from }) => !last || compareClaimOrder(from, last) < 0)
      .sort((a, b) => compareClaimOrder(a.from, b.from));
    if (!open[0]) return first;
    const depth = Math.min(limit, Math.max(4 * open[0].depth, Math.ceil(limit / open.length) + 1));
    const deeper = open.filter((queue) => queue.depth < depth).slice(0, Math.ceil((2 * limit) / depth));
    const names = new Set(deeper.map(({ from }) => from.queue));
    const read = (yield* entries(db, [...names], scan, depth)).sort(compareClaimOrder);
    const counts = new Map<string, number>();
    for (const name of names) unread.delete(name);
    for (const entry of read) {
      const count = (counts.get(entry.queue) ?? 0) + 1;
      counts.set(entry.queue, count);
      if (count === depth && depth < limit) unread.set(entry.queue, { from: entry, depth });
    }
    first = [...first.filter((entry) => !names.has(entry.queue)), ...read].sort(compareClaimOrder).slice(0, limit);
  }
}

export interface Priorities {
  minPriority?: number;
  maxPriority?: number;
}

/** A single priority is spelled as one, so that a bound on the time ends the scan. */
export function withinPriorities(entry: Sql, { minPriority: min, maxPriority: max }: Priorities): Sql {
  if (min !== undefined && min === max) return sql`and ${entry}.priority = ${min}`;
  return sql`${min === undefined ? nothing : sql`and ${entry}.priority >= ${min}`}
    ${max === undefined ? nothing : sql`and ${entry}.priority <= ${max}`}`;
}

const mostHops = 32;

/**
 * The priorities that have a job whose `runAt` is no later than `dueBy`, most urgent first. One scan for such jobs
 * would walk all the later ones of each priority. Past `mostHops` priorities, the last range holds all the rest.
 */
export function* duePriorities(
  db: Session,
  stage: Stage,
  queues: string[],
  { minPriority, maxPriority }: Priorities,
  dueBy: number,
): Flow<Priorities[]> {
  const due: Priorities[] = [];
  let firsts = yield* heads(db, stage, queues);
  let from = minPriority ?? -(2 ** 31);
  for (let hops = 0; hops < mostHops; hops++) {
    const passed = firsts.filter(({ priority }) => priority < from).map(({ queue }) => queue);
    const beyond: Scan = (queue) => inStage(db, stage, queue, sql`and t.priority >= ${from}`);
    firsts = firsts.filter(({ priority }) => priority >= from);
    if (passed.length) firsts = firsts.concat(yield* entries(db, passed, beyond, 1));
    const [next] = firsts.sort(compareClaimOrder);
    if (!next || next.priority > (maxPriority ?? Infinity)) return due;
    if (next.runAt <= dueBy) due.push({ minPriority: next.priority, maxPriority: next.priority });
    if (next.priority >= (maxPriority ?? 2 ** 31 - 1)) return due;
    from = next.priority + 1;
  }
  return [...due, { minPriority: from, maxPriority }];
}
