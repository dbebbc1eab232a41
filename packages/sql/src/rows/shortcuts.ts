import { type ClaimRef, Db, type Flow, type Shortcuts } from "@strandwork/core/internal";
import { firstAtGate, lockAdmission, take, usage } from "../admission/gates.js";
import { lineUsage, readyAt } from "../admission/lines.js";
import { findServed } from "../admission/roster.js";
import { inboxRows, inboxSizes } from "../inbox/rows.js";
import { findIds, readJobs } from "../inspection/job-queries.js";
import { candidates, latest, tryForCaller, tryTwinKeys, withOwnWrites } from "../jobs/caller-locks.js";
import { completeForCaller, completeForHandler } from "../jobs/complete.js";
import { Insertion } from "../jobs/insertion.js";
import type { RecentCounts } from "../jobs/loads.js";
import { unscopedKeys } from "../jobs/unscoped-keys.js";
import type { Session } from "../statements/session.js";
import { count, firsts } from "./firsts.js";
import { SqlRows } from "./rows.js";

/** Whose transaction a script is in: the queue's own, an application's, or one that was lent to a handler. */
export type Origin = "own" | "caller" | "handler";

type Args<Name extends keyof Shortcuts> = Required<Shortcuts>[Name] extends (...args: infer A) => unknown ? A : never;

// biome-ignore format: a line for each
class SqlShortcuts implements Required<Omit<Shortcuts, "lockedAt">> {
  constructor(
    private readonly db: Session,
    private readonly counts: RecentCounts,
    private readonly origin: Origin,
  ) {}

  get inCallersTransaction() { return this.db.inCallersTransaction; }
  get lockedAt() { return this.db.lockedAt; }
  firsts(...args: Args<"firsts">) { return firsts(this.db, ...args); }
  count(...args: Args<"count">) { return count(this.db, ...args); }

  insertJobs(...args: Args<"insertJobs">) { return new Insertion(...args).run(this.db); }
  // After a rollback of the application's, the same ids may be drawn again.
  countLoads(...args: Args<"countLoads">) { return this.counts.count(this.db, ...args, this.origin === "own" || !this.db.dialect.reusesIds); }
  unscopedKeys(...args: Args<"unscopedKeys">) { return unscopedKeys(this.db, ...args); }
  complete(claims: ClaimRef[]) { return (this.origin === "handler" ? completeForHandler : completeForCaller)(this.db, claims); }
  findIds(...args: Args<"findIds">) { return findIds(this.db, ...args); }
  readJobs(...args: Args<"readJobs">) { return readJobs(this.db, ...args); }

  lockAdmission() { return lockAdmission(this.db); }
  take(...args: Args<"take">) { return take(this.db, ...args); }
  firstAtGate(...args: Args<"firstAtGate">) { return firstAtGate(this.db, ...args); }
  usage(...args: Args<"usage">) { return usage(this.db, ...args); }
  lineUsage(keys: string[]) { return lineUsage(this.db, keys); }
  readyAt(places: string[]) { return readyAt(this.db, places); }
  findServed(...args: Args<"findServed">) { return findServed(this.db, ...args); }

  inboxSizes(...args: Args<"inboxSizes">) { return inboxSizes(this.db, ...args); }
  inboxRows(...args: Args<"inboxRows">) { return inboxRows(this.db, ...args); }

  latest<T>(read: (db: Db) => Flow<T>) { return latest(this.db, this.#on(read)); }
  withOwnWrites<T>(read: (db: Db) => Flow<T>) { return withOwnWrites(this.db, this.#on(read)); }
  candidates(find: (db: Db) => Flow<string[]>) { return candidates(this.db, this.#on(find)); }
  tryForCaller(...args: Args<"tryForCaller">) { return tryForCaller(this.db, ...args); }
  tryTwinKeys(keys: string[]) { return tryTwinKeys(this.db, keys); }

  #on<T>(read: (db: Db) => Flow<T>) {
    return (view: Session) => read(new Db(rowsWithShortcuts(view, this.counts, this.origin)));
  }
}

export const rowsWithShortcuts = (db: Session, counts: RecentCounts, origin: Origin): SqlRows =>
  new SqlRows(db, new SqlShortcuts(db, counts, origin));
