// How an action locks rows in a caller's transaction, which may stay open for long. Workers pass over a waiting job that
// is locked, but would wait for a claimed one, and for a gap. So neither may be locked.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { ConflictError, type Flow, isClaimed, wait } from "@strandwork/core/backend";
import type { GapLocking } from "../dialect/dialect.js";
import { stageOf } from "../schema/job-rows.js";
import type { Row } from "../statements/queries.js";
import type { Elsewhere, Script, Session } from "../statements/session.js";
import { nothing, type Sql, sql } from "../statements/sql.js";

type Table = "jobs" | "finished_jobs" | "pipelines";

/** An id whose row has gone is in none of these. */
interface Attempt {
  locked: string[];
  claimed: string[];
  busy: string[];
}

const patience = 5000;
/**
 * After how many tries a lock is taken to be the caller's own. One on a job that has not changed may be that of a slow
 * claim, and if that committed just then, the caller would lock a running job.
 */
const ownAfter = { changed: 2, any: 10 };

/** Set where the caller's own reads may lock what they pass, so that another connection must do its looking. */
function* lookerFor(db: Session): Flow<Elsewhere | undefined> {
  return db.dialect.gapLocking && db.committed ? yield* db.committed() : undefined;
}

/** Reads, without a lock, the rows as the caller has left them. It may see what other transactions have not committed. */
export function* withOwnWrites<T>(db: Session, read: Script<T>): Flow<T> {
  const elsewhere = yield* lookerFor(db);
  return elsewhere ? yield* wait(elsewhere(read, "claim")) : yield* read(db);
}

/** The ids that `find` gives, whichever way other open transactions end. */
export function* candidates(db: Session, find: Script<string[]>): Flow<string[]> {
  const elsewhere = yield* lookerFor(db);
  const committed = elsewhere ? yield* wait(elsewhere(find, "report")) : [];
  return [...new Set([...committed, ...(yield* withOwnWrites(db, find))])];
}

/** The rows that are there, with enough of a job to tell whether it has changed. */
function* sight(db: Session, table: Table, ids: string[], lock = nothing): Flow<Map<string, Row>> {
  const columns = table === "jobs" ? sql`${db.id}, t.stage, t.run_at, octet_length(t.settings) as size` : db.id;
  return new Map((yield* db.pick(table, "id", ids, columns, lock)).map((row) => [String(row.id), row]));
}

const isTaken = (row: Row | undefined) => row?.stage !== undefined && isClaimed(stageOf(row.stage));
const unclaimed = (seen: Map<string, Row>) => [...seen.keys()].filter((id) => !isTaken(seen.get(id)));

/** Gives the keys of the rows that it has locked, and of those that another transaction holds. */
function* tryLock(
  db: Session,
  table: Table | "singletons",
  keys: string[],
): Flow<{ locked: string[]; held: string[] }> {
  const { gapLocking, forUpdate, skipLocked } = db.dialect;
  function* lock(how: Sql) {
    const [key, column] = table === "singletons" ? (["name", sql`t.name as id`] as const) : (["id", db.id] as const);
    return (yield* db.pick(table, key, keys, column, how)).map((row) => String(row.id));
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

function* directly(db: Session, table: Table, ids: string[]): Flow<Attempt> {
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
function* handedOver(db: Session, elsewhere: Elsewhere, table: Table, ids: string[], tries: number): Flow<Attempt> {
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

/** Repeats `attempt` with what is still held, until nothing is. */
function* untilFree(what: string, keys: string[], attempt: (keys: string[], tries: number) => Flow<string[]>) {
  const deadline = performance.now() + patience;
  for (let held = keys, tries = 0; held.length; tries++) {
    if (tries > ownAfter.any && performance.now() > deadline)
      throw new ConflictError(`Another open transaction holds ${what} ${held[0]}, so nothing was changed`);
    if (tries) yield* wait(sleep(Math.min(100, 2 * 2 ** tries)));
    held = yield* attempt(held, tries);
  }
}

/** Locks the rows that are there, but for claimed jobs. It waits a while for those that someone else has. */
export function* lockForCaller(db: Session, table: Table, ids: string[]): Flow<Omit<Attempt, "busy">> {
  const all = { locked: [] as string[], claimed: [] as string[] };
  const elsewhere = yield* lookerFor(db);
  yield* untilFree(table === "pipelines" ? "pipeline" : "job", ids, function* (left, tries) {
    const { locked, claimed, busy } = yield* elsewhere
      ? handedOver(db, elsewhere, table, left, tries)
      : directly(db, table, left);
    all.locked.push(...locked);
    all.claimed.push(...claimed);
    return busy;
  });
  return all;
}

/** For the keys of queued singletons that the caller has locked. To wait in the database could be a deadlock. */
export const lockTwinKeys = (db: Session, keys: string[]): Flow<void> =>
  untilFree("the singleton", keys, function* (left) {
    return (yield* tryLock(db, "singletons", left)).held;
  });
