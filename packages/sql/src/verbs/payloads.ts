import type { Flow } from "@strandwork/core/backend";
import type { Session } from "../statements/session.js";
import { nothing, raw, type Sql, sql } from "../statements/sql.js";

// Whatever reads the payloads of many jobs goes through here, so that it holds a bounded number of bytes.

export const mostBytesRead = 4 * 2 ** 20;

type JobTable = "jobs" | "finished_jobs";

/** The payload of the job `t`, or null if it has more than `bytes`. */
export const payloadIfSmall = (bytes: number): Sql =>
  bytes === Infinity
    ? raw("t.payload")
    : sql`case when octet_length(t.payload) <= ${Math.floor(bytes)} then t.payload end`;

/** A caller's snapshot may be older than a row that it has locked, and only a locking read looks past it. */
const pastSnapshot = (db: Session) => (db.inCallersTransaction ? db.dialect.forUpdate : nothing);

export function* sizesOf(db: Session, table: JobTable, ids: string[]): Flow<Map<string, number>> {
  const rows = yield* db.pick(table, "id", ids, sql`${db.id}, octet_length(t.payload) as size`, pastSnapshot(db));
  return new Map(rows.map((row) => [String(row.id), Number(row.size)]));
}

export function* readPayloads(
  db: Session,
  table: JobTable,
  ids: string[],
  payload = raw("t.payload"),
): Flow<Map<string, string>> {
  const rows = yield* db.pick(table, "id", ids, sql`${db.id}, ${payload} as payload`, pastSnapshot(db));
  return new Map(rows.flatMap((row) => (row.payload === null ? [] : [[String(row.id), row.payload as string]])));
}

/** Cuts a list into runs. Each ends with the item that takes it to `maxBytes`. */
export function withinBytes<T>(items: T[], sizeOf: (item: T) => number, maxBytes = mostBytesRead): T[][] {
  const runs: T[][] = [];
  let bytes = Infinity;
  for (const item of items) {
    if (bytes >= maxBytes) {
      runs.push([]);
      bytes = 0;
    }
    runs.at(-1)?.push(item);
    bytes += sizeOf(item);
  }
  return runs;
}

/** Calls `use` with all of these locked jobs and their payloads, some at a time and in order. */
export function* withPayloads<T extends { id: string }>(
  db: Session,
  table: JobTable,
  jobs: T[],
  use: (some: (T & { payload: string })[]) => Flow<void>,
): Flow<void> {
  const ids = jobs.map((job) => job.id);
  const small = yield* readPayloads(db, table, ids, payloadIfSmall(mostBytesRead / Math.max(1, ids.length)));
  const unread = (some: string[]) => some.filter((id) => !small.has(id));
  const sizes = yield* sizesOf(db, table, unread(ids));
  for (const some of withinBytes(jobs, (job) => sizes.get(job.id) ?? 0)) {
    const large = yield* readPayloads(db, table, unread(some.map((job) => job.id)));
    yield* use(some.map((job) => ({ ...job, payload: (small.get(job.id) ?? large.get(job.id)) as string })));
  }
}
