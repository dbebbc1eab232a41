// How a script reads and locks in a caller's transaction, which may have an old snapshot and stay open for long. Workers
// would wait for a claimed job that it locked, and for a gap. So it may lock neither.
import { isDeepStrictEqual } from "node:util";
import { type Flow, fewestTries, isClaimed, type LockAttempt, wait } from "@strandwork/core/internal";
import type { GapLocking } from "../dialect/dialect.js";
import type { Row } from "../statements/queries.js";
import type { Elsewhere, Script, Session } from "../statements/session.js";
import { nothing, type Sql, sql } from "../statements/sql.js";
import { stageOf } from "./spelling.js";

type Table = "jobs" | "finished_jobs" | "pipelines";

/**
 * After how many tries a lock is taken to be the caller's own. One on a job that has not changed may be that of a slow
 * claim, and if that committed just then, the caller would lock a running job.
 */
const ownAfter = { changed: 2, any: fewestTries };

/** Set where the caller's own reads may lock what they pass, so that another connection must do its looking. */
function* lookerFor(db: Session): Flow<Elsewhere | undefined> {
  return db.dialect.gapLocking && db.committed ? yield* db.committed() : undefined;
}

export function* latest<T>(db: Session, script: Script<T>): Flow<T> {
  const elsewhere = db.committed && (yield* db.committed());
  return elsewhere ? yield* wait(elsewhere(script)) : yield* script(db);
}

export function* withOwnWrites<T>(db: Session, read: Script<T>): Flow<T> {
  const elsewhere = yield* lookerFor(db);
  return elsewhere ? yield* wait(elsewhere(read, "claim")) : yield* read(db);
}

export function* candidates(db: Session, find: Script<string[]>): Flow<string[]> {
  const elsewhere = yield* lookerFor(db);
  const committed = elsewhere ? yield* wait(elsewhere(find, "report")) : [];
  return [...new Set([...committed, ...(yield* withOwnWrites(db, find))])];
}

/** The rows that are there, with enough of a job to tell whether it has changed. */
function* sight(db: Session, table: Table, ids: string[], lock = nothing): Flow<Map<string, Row>> {
  const columns =
    table === "jobs"
      ? sql`${db.id}, t.stage, t.run_at, octet_length(t.settings) as size, octet_length(t.history) as past`
      : db.id;
  return new Map((yield* db.pick(table, "id", ids, columns, lock)).map((row) => [String(row.id), row]));
}

const isTaken = (row: Row | undefined) => row?.stage !== undefined && isClaimed(stageOf(row.stage));
const unclaimed = (seen: Map<string, Row>) => [...seen.keys()].filter((id) => !isTaken(seen.get(id)));

/** Gives the keys of the rows that it has locked, and of those that another transaction holds. */
function* tryLock(
  db: Session,
  table: Table | "enqueue_keys",
  keys: string[],
): Flow<{ locked: string[]; held: string[] }> {
  const { gapLocking, forUpdate, skipLocked } = db.dialect;
  function* lock(how: Sql) {
    const rows = yield* table === "enqueue_keys"
      ? db.pick(table, "name", keys, sql`t.name as id`, sql`and t.kind = 'singleton' ${how}`)
      : db.pick(table, "id", keys, db.id, how);
    return rows.map((row) => String(row.id));
  }
  if (!gapLocking) {
    const locked = new Set(yield* lock(skipLocked));
    return { locked: [...locked], held: keys.filter((key) => !locked.has(key)) };
  }
  try {
    // `skip locked` would lock the gap after each row that it skips.
    return { locked: yield* lock(sql`${forUpdate} nowait`), held: [] };
  } catch (error) {
    if (!gapLocking.wouldWait(error)) throw error;
    if (keys.length === 1) return { locked: [], held: keys };
    const first = yield* tryLock(db, table, keys.slice(0, keys.length >> 1));
    const second = yield* tryLock(db, table, keys.slice(keys.length >> 1));
    return { locked: [...first.locked, ...second.locked], held: [...first.held, ...second.held] };
  }
}

function* directly(db: Session, table: Table, ids: string[]): Flow<LockAttempt> {
  const { lockUnclaimed } = db.dialect;
  const seen = yield* sight(db, table, ids);
  const free = unclaimed(seen);
  const locked = new Set(
    table === "jobs" && lockUnclaimed && free.length
      ? yield* lockUnclaimed(db, free)
      : (yield* tryLock(db, table, free)).locked,
  );
  return {
    locked: [...locked],
    claimed: ids.filter((id) => isTaken(seen.get(id))),
    busy: free.filter((id) => !locked.has(id)),
  };
}

/**
 * InnoDB lets go of no lock before the commit, and locks the gap where a row is missing. So another connection takes a
 * shared lock first, and the caller joins that lock only for the rows that are there and unclaimed. That cannot be done
 * with a row that the caller has already, so after some `tries` the caller locks the rest by itself.
 */
function* handedOver(db: Session, elsewhere: Elsewhere, table: Table, ids: string[], tries: number): Flow<LockAttempt> {
  const { shared } = db.dialect.gapLocking as GapLocking;
  const committed = yield* wait(elsewhere((other) => sight(other, table, ids)));
  let joined: string[] = [];
  let failure: { error: unknown } | undefined;
  const latest = yield* wait(
    elsewhere(function* (other) {
      const pinned = unclaimed(yield* sight(other, table, unclaimed(committed), shared));
      try {
        joined = [...(yield* sight(db, table, pinned, shared)).keys()];
      } catch (error) {
        // It is the caller's, and must not make the other connection try again.
        failure ??= { error };
      }
      return yield* sight(other, table, ids);
    }, "claim"),
  );
  if (failure) throw failure.error;
  const locked = new Set((yield* sight(db, table, joined, db.dialect.forUpdate)).keys());
  const claimed = ids.filter((id) => isTaken(committed.get(id)));
  const left = ids.filter(
    (id) => !locked.has(id) && !isTaken(committed.get(id)) && (committed.has(id) || latest.has(id)),
  );
  const hasChanged = (id: string) => table !== "jobs" || !isDeepStrictEqual(committed.get(id), latest.get(id));
  const mayBeOwn = (id: string) =>
    !isTaken(latest.get(id)) && (tries === ownAfter.any || (tries === ownAfter.changed && hasChanged(id)));
  const own = yield* tryLock(db, table, left.filter(mayBeOwn));
  // What another transaction is still inserting is no concern of this one.
  const busy = [...own.held.filter((id) => committed.has(id)), ...left.filter((id) => !mayBeOwn(id))];
  return { locked: [...locked, ...own.locked], claimed, busy };
}

export function* tryForCaller(db: Session, table: Table, ids: string[], tries: number): Flow<LockAttempt> {
  const elsewhere = yield* lookerFor(db);
  return yield* elsewhere ? handedOver(db, elsewhere, table, ids, tries) : directly(db, table, ids);
}

export function* tryTwinKeys(db: Session, keys: string[]): Flow<string[]> {
  return (yield* tryLock(db, "enqueue_keys", keys)).held;
}
