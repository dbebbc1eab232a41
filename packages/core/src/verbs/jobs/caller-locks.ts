// How an action locks rows in a caller's transaction, which may stay open for long. Workers pass over a waiting job that
// is locked, but would wait for a claimed one. So that may not be locked.
import { setTimeout as sleep } from "node:timers/promises";
import { ConflictError } from "../../errors.js";
import { claimedStages, unclaimedStages } from "../../policy/stages.js";
import { type Flow, wait } from "../../support/flow.js";
import type { Db, JobTable } from "../db.js";
import type { LockAttempt } from "../shortcuts.js";
import { tryTwinKeys } from "./changes.js";

const patience = 5000;

/** However slow each is, it tries this often. */
export const fewestTries = 10;

/** Repeats `attempt` with what is still held, until nothing is. */
function* untilFree(what: string, keys: string[], attempt: (keys: string[], tries: number) => Flow<string[]>) {
  const deadline = performance.now() + patience;
  for (let held = keys, tries = 0; held.length; tries++) {
    if (tries > fewestTries && performance.now() > deadline)
      throw new ConflictError(`Another open transaction holds ${what} ${held[0]}, so nothing was changed`);
    if (tries) yield* wait(sleep(Math.min(100, 2 * 2 ** tries)));
    held = yield* attempt(held, tries);
  }
}

function* tryForCaller(db: Db, table: JobTable | "pipelines", ids: string[]): Flow<LockAttempt> {
  const claimed = new Set(
    yield* db.values("jobs", "id", { where: { id: table === "jobs" ? ids : [], stage: claimedStages } }),
  );
  const free = (yield* db.values(table, "id", { where: { id: ids } })).filter((id) => !claimed.has(id));
  // A job may have been claimed since those reads.
  const where = table === "jobs" ? { id: free, stage: unclaimedStages } : { id: free };
  const locked = new Set(yield* db.values(table, "id", { where, lock: "skip" }));
  return { locked: [...locked], claimed: [...claimed], busy: free.filter((id) => !locked.has(id)) };
}

/** Locks the rows that are there, but for claimed jobs. It waits a while for those that someone else has. */
export function* lockForCaller(db: Db, table: JobTable | "pipelines", ids: string[]): Flow<Omit<LockAttempt, "busy">> {
  const all = { locked: [] as string[], claimed: [] as string[] };
  yield* untilFree(table === "pipelines" ? "pipeline" : "job", ids, function* (left, tries) {
    const { locked, claimed, busy } = yield* db.shortcuts.tryForCaller?.(table, left, tries) ??
      tryForCaller(db, table, left);
    all.locked.push(...locked);
    all.claimed.push(...claimed);
    return busy;
  });
  return all;
}

/** For the keys of queued singletons that the caller has locked. To wait in the database could be a deadlock. */
export const lockTwinKeys = (db: Db, keys: string[]): Flow<void> =>
  untilFree("the singleton", keys, (left) => db.shortcuts.tryTwinKeys?.(left) ?? tryTwinKeys(db, left));
