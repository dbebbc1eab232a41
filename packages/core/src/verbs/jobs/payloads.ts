// Whatever reads the payloads of many jobs goes through here, so that it holds a bounded number of bytes.
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf, type JobTable } from "../db.js";

export const mostBytesRead = 4 * 2 ** 20;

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

/** By id. The payload is null if it has more than `maxBytes`. */
export function* readPayloads(db: Db, table: JobTable, ids: string[], maxBytes?: number) {
  // A caller's snapshot may be older than a row that it has locked, and only a locking read looks past it.
  const lock = db.shortcuts.inCallersTransaction ? "wait" : undefined;
  const rows = yield* db.sized(table, { where: { id: ids }, fields: ["id", "payload"], lock }, maxBytes);
  return new Map<string, { payload: string | null; bytes: number }>(rows.map((row) => [row.id, row]));
}

/** Calls `use` with all of these locked jobs and their payloads, some at a time and in order. */
export function* withPayloads<T extends { id: string }>(
  db: Db,
  table: JobTable,
  jobs: T[],
  use: (some: (T & { payload: string })[]) => Flow<unknown>,
): Flow<void> {
  const small = yield* readPayloads(db, table, idsOf(jobs), mostBytesRead / Math.max(1, jobs.length));
  const isUnread = ({ id }: T) => small.get(id)?.payload === null;
  for (const some of withinBytes(jobs, (job) => (isUnread(job) ? Number(small.get(job.id)?.bytes) : 0))) {
    const large = yield* readPayloads(db, table, idsOf(some.filter(isUnread)));
    yield* use(some.map((job) => ({ ...job, payload: (large.get(job.id) ?? small.get(job.id))?.payload as string })));
  }
}
