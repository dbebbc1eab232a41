import type { Settled } from "../backend/backend.js";
import type { Gate, KeyUsage } from "../backend/gate-store.js";
import type { InboxLimits, InboxRow } from "../backend/inbox.js";
import type { JobQuery, Page } from "../backend/inspection.js";
import type { ClaimRef, Idempotency, Job, JobRow, NewJob, Nudge, StoredJob } from "../backend/job.js";
import type { LineGateStore } from "../backend/lines.js";
import type { RosterSearch } from "../backend/roster.js";
import type { Selection } from "../backend/store.js";
import type { KeyRow, TableName } from "../backend/tables.js";
import type { KeyLoad, UsedKey } from "../policy/enqueue.js";
import type { Flow } from "../support/flow.js";
import type { JobTable, Probe, Script } from "./db.js";

/** What admission learns as it takes its lock. */
export interface AdmissionLock {
  now: number;
  roster: string | null;
  /** The earliest `wakeAt` of a job, and the earliest expiry of a mark. */
  wakeAt: number | null;
  markAt: number | null;
  hasDeferred: boolean;
}

/** Stores completions that are not kept. A job that `needsPolicy` is left as it is, and is not accepted. */
export type Complete = (claims: ClaimRef[]) => Flow<Settled>;

export type InboxSizes = Map<string, Partial<InboxLimits>>;

type Given<Method extends keyof LineGateStore> = Flow<Awaited<ReturnType<LineGateStore[Method]>>>;

/**
 * What the SQL store does in place of several finds, and what it must do apart in an application's transaction. Each has
 * the result of the routine of its name. It is no public API.
 */
export interface Shortcuts {
  /** The transaction is an application's: it may have an old snapshot, and may lock the gaps beside what it reads. */
  readonly inCallersTransaction?: boolean;
  /** The time of the last `lockKeys`, if that cannot have waited. */
  readonly lockedAt?: number;
  /** A null probe finds nothing. */
  firsts?(probes: (Probe | null)[]): Flow<{ now: number; values: unknown[] }>;
  count?(table: TableName, selection: Selection): Flow<number>;

  insertJobs?(rows: JobRow[], nudges: Nudge[]): Flow<string[]>;
  countLoads?(locked: KeyRow[], jobs: NewJob[]): Flow<KeyLoad[]>;
  /** What format 2 stored for these keys, each under its scoped key. */
  unscopedKeys?(wanted: Idempotency[]): Flow<UsedKey[]>;
  complete?: Complete;
  findIds?(query: JobQuery, page: Page): Flow<string[]>;
  readJobs?(query: JobQuery & { ids: string[] }): Flow<StoredJob[]>;

  lockAdmission?(): Flow<AdmissionLock | undefined>;
  take?(table: "nudges" | "deferred_nudges" | "marks", selection: Selection): Flow<Nudge[]>;
  firstAtGate?(queues: string[], gate: Gate, limit: number, now: number): Flow<string[]>;
  usage?(keys: string[], now: number): Flow<KeyUsage[]>;
  lineUsage?(keys: string[]): Given<"usage">;
  readyAt?(places: string[]): Given<"readyAt">;
  findServed?(search: RosterSearch): Flow<Pick<Job, "id" | "line">[]>;

  inboxSizes?(ids: string[], lock?: "skip"): Flow<InboxSizes>;
  inboxRows?(ids: string[], limits: InboxLimits): Flow<InboxRow[]>;

  latest?<T>(read: Script<T>): Flow<T>;
  /** Reads, without a lock, the rows as the caller has left them. It may see what others have not committed. */
  withOwnWrites?<T>(read: Script<T>): Flow<T>;
  /** The ids that `find` gives, whichever way other open transactions end. */
  candidates?(find: Script<string[]>): Flow<string[]>;
  tryForCaller?(table: JobTable | "pipelines", ids: string[], tries: number): Flow<LockAttempt>;
  /** Gives those of the singletons' keys that it could not lock. */
  tryTwinKeys?(keys: string[]): Flow<string[]>;
}

/** An id whose row has gone is in none of these. */
export interface LockAttempt {
  locked: string[];
  claimed: string[];
  busy: string[];
}
