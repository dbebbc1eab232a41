import type { Awaitable } from "../support/flow.js";
import type { ActivityStore } from "./activity.js";
import type { GateReader, GateStore } from "./gate-store.js";
import type { HistoryStore } from "./history.js";
import type { InboxStall, InboxStore } from "./inbox.js";
import type { Inspection } from "./inspection.js";
import type {
  AttemptError,
  Claim,
  ClaimRef,
  EnqueueResult,
  NewJob,
  OnConflict,
  Stage,
  Suspension,
  WriteOptions,
} from "./job.js";
import type { LineStore, PauseStore } from "./lines.js";
import type { LockStore } from "./locks.js";
import type { Operations } from "./operations.js";
import type { PipelineStore, Sequel } from "./pipelines.js";
import type { ScheduleStore } from "./schedules.js";
import type { StepStore } from "./steps.js";
import type { Store } from "./store.js";

/**
 * What a client calls. Every verb is atomic, durable once it resolves, and goes by the store's clock. `backendFrom`
 * gives all of them for a `Store`. Those marked `?` need what a database may lack.
 */
export interface Backend extends Producing, Claiming, Admitting, Leasing, Administering, Inspection {
  /** Shown in errors and reports. */
  readonly name: string;
  /** What `backendFrom` made it of. The conformance suite checks its rules first. */
  readonly store?: Store;
  /** Brings the store's format up to date. Safe to repeat, and to run from many processes at once. */
  migrate(options?: MigrateOptions): Promise<void>;
  close(): Promise<void>;
  /** Lends `work` connections of its own, even after `close`: a stopped worker keeps its lease through them. */
  apart<T>(work: (backend: Backend) => Promise<T>): Promise<T>;
  now(): Promise<number>;
  /** Hints that there may be work. Hints may be lost or spurious. Returns a function that unsubscribes. */
  subscribe?(listener: (hint: Hint) => void): () => void;
  activity: ActivityStore;
  locks: LockStore;
  schedules: ScheduleStore;
  pipelines: PipelineStore;
  inbox: InboxStore;
  lines: LineStore;
  pauses: PauseStore;
  steps: StepStore;
  history: HistoryStore;
  operations?: Operations;
}

export interface MigrateOptions {
  /** Called after each batch of an upgrade, with how many rows this call has moved, and how many it found to move. */
  onProgress?(progress: { moved: number; total: number }): void;
}

/** `ready`: a job can be claimed. `gates`: admission has work, or a new time to wake at. `inbox`: it has a new row. */
export type Hint = "ready" | "gates" | "inbox";

export interface Producing {
  /** Stores all the jobs or none, with ids in input order. It never repeats a write whose commit is in doubt. */
  create(jobs: NewJob[], tx?: unknown, options?: WriteOptions): Promise<EnqueueResult[]>;
  /** `create` for one singleton. */
  createSingleton(job: NewJob, onConflict: OnConflict, tx?: unknown): Promise<EnqueueResult>;
  createSync?(jobs: NewJob[], tx?: unknown): EnqueueResult[];
  /**
   * Runs `work` and settles its outcome in one transaction, which commits only if the claim is still good. One that
   * stalls is ended within `lease` ms. After an `AbortedError`, the handler may still use `tx`, so no one else may.
   */
  transact?(work: (tx: unknown) => Awaitable<Outcome>, lease: number): Promise<boolean>;
  /** Settles in the caller's transaction, which should be ended if it stalls for `lease` ms. Synchronous if that is. */
  settleIn?(outcome: Outcome, tx: unknown, lease: number): Awaitable<boolean>;
}

export interface ClaimRequest {
  owner: string;
  queues: string[];
  /** Matched against a job's `route`, or its name if it has none. */
  names: string[];
  limit: number;
  minPriority?: number;
  maxPriority?: number;
  /** Passes over jobs whose `orderAt` is less than this many milliseconds ago. */
  forcedLatency?: number;
  /** Claims every job as `prefetched`, and not only the careful ones. */
  prefetch?: boolean;
  /** Takes no further job once the payloads taken have this many bytes. */
  maxBytes?: number;
  /** Passes over each queue's jobs that have that as their `shapeOf`. */
  skipShapes?: { queue: string; shape: string }[];
}

export type Failure = Omit<AttemptError, "attempt" | "at" | "workerId">;

export type Outcome = ClaimRef & {
  /** Replaces the job's progress. */
  progress?: string;
  /** The job `needsPolicy`, which spares a backend from trying a shortcut first. */
  needsPolicy?: true;
  /** The run has stored a durable step. */
  advanced?: true;
} & (
    | { kind: "complete"; keep?: number | true; result?: string; sequel?: Sequel }
    | { kind: "retry"; error: Failure; delay: number }
    /**
     * `deadLetter` stands in for that of the job's settings, if they have none. `notice` is `true` if the job's worker
     * has a hook to call, and `unseen` if that worker is gone, so that another must announce the failure.
     */
    | { kind: "fail"; error: Failure; deadLetter?: string; notice?: true | "unseen"; unwound?: true }
    /** It has failed for good, and has steps to undo first. `fail` or `cancel` follows, `unwound` if no undo is left. */
    | { kind: "unwind"; error: Failure }
    /** It starts again, with this payload and no steps. */
    | { kind: "continue"; payload: string }
    /** With `suspension`, its steps are waiting. It then runs again at `until`, or when a wait is answered. */
    | { kind: "snooze"; delay: number; suspension?: Suspension; until?: number }
    | { kind: "cancel"; unwound?: true }
    /** Its worker is stopping, and the handler did not end in time. */
    | { kind: "interrupt" }
    /** With `died`, it was the job's own thread or process that died, of that, and no other job is in doubt. */
    | { kind: "crash"; died?: Failure }
  );

/** For each outcome whether its claim was still good, and the jobs that were claimed in their place. */
export interface Settled {
  accepted: boolean[];
  claims: Claim[];
}

/** Each write here is fenced: it changes a job only if the token matches, and says for each claim whether it did. */
export interface Claiming {
  /**
   * Claims jobs that are `ready`, unexpired and in no paused queue, by priority, `orderAt` and id.
   * It never waits for a job that is locked, and never gives one job to two callers.
   */
  getAndLockNextAvailable(request: ClaimRequest): Promise<Claim[]>;
  /** Starts prefetched jobs. Gives each job's token from now on, or `null` if it must not run. */
  transferLock(claims: ClaimRef[], owner: string): Promise<(string | null)[]>;
  /** With `next`, it may also claim those successors on the freed strands and slots that such a request would get. */
  settle(outcomes: Outcome[], next?: ClaimRequest): Promise<Settled>;
  /** Gives the jobs back, and uses no attempt. */
  unlock(claims: ClaimRef[]): Promise<boolean[]>;
  /** With `beside`, the job's own transaction may be open, so the progress is kept apart for as long as the claim lasts. */
  setProgress(claim: ClaimRef, progress: string, beside?: boolean): Promise<boolean>;
  claimsOf(owner: string): Promise<(ClaimRef & { cancelling: boolean })[]>;
}

export interface Agenda {
  now: number;
  /** The earliest `wakeAt` or mark expiry, or `now` if there is a nudge. */
  admitAt: number | null;
  /** The earliest `nextAt` of any schedule. */
  scheduleAt: number | null;
  /** Whether the inbox has a row of one of `inboxNames`. */
  inbox: boolean;
  /** Whether any line waits for a turn in its queue: that is, whether a turn's `place` starts with `windowPrefix`. */
  turns: boolean;
  /** A number that changes whenever a key is paused. */
  pauses: number;
  /** As `RosterStore.digest`. */
  roster: string | null;
}

export interface Admitting {
  /** One cheap read that takes no lock. */
  peek(inboxNames?: string[]): Promise<Agenda>;
  /** Runs `routine` in one transaction, unless another process does. A caller that freezes must not keep the lock. */
  admit<T>(routine: (store: GateStore) => Awaitable<T>): Promise<T | undefined>;
  /** Runs `routine`, which only reads, and takes no lock. */
  readGates<T>(routine: (store: GateReader) => Awaitable<T>): Promise<T>;
}

/** How a worker ends a claim: with an outcome, or by giving the job back. */
export type Verdict = Outcome | (ClaimRef & { kind: "release" });

/** A job that keeps its keys because its aborted handler still runs. */
export interface AbandonedJob {
  id: string;
  name: string;
  /** What to store if its worker is lost. Without it, the job counts a crash. */
  verdict?: Verdict;
}

export interface WorkerDetails {
  host: string;
  pid: number;
  queues: string[];
  names: string[];
  /** Each version that it has of the jobs of which it has one above 1. */
  versions?: { name: string; version: number }[];
  pipelines: string[];
  /** Those of them whose runs it halts if no worker has their shape. */
  halting?: string[];
  minPriority?: number;
  maxPriority?: number;
  /** It has been told to stop, and takes no more jobs. */
  stopping?: true;
  concurrency: number;
  running: number;
  inboxStall?: InboxStall;
  abandoned?: AbandonedJob[];
  /** For the names that it has run often enough to say: about the longest of their recent runs, in milliseconds. */
  usualRuns?: { name: string; duration: number }[];
  /** In milliseconds. */
  lease?: number;
  /** The format of stored data that it needs. Workers did not record it before format 3. */
  format?: number;
}

export interface WorkerRecord {
  id: string;
  details: WorkerDetails;
  startedAt: number;
  seenAt: number;
  expiresAt: number;
  /** When it was first found to have let this lease run out, if that was noted. */
  silentSince: number | null;
}

/** One heartbeat of a worker. A later one makes void whatever is said of it. */
export type Beat = Pick<WorkerRecord, "id" | "seenAt">;

export interface NoticeRequest extends Pick<ClaimRequest, "owner" | "queues" | "names" | "limit"> {
  token: string;
  /** Notices with these tokens count as free: the writes that may have given them to this worker went unanswered. */
  doubted: string[];
}

export interface Leasing {
  /** Creates or renews a worker's lease. It must not wait behind any other work. */
  heartbeat(id: string, lease: number, details: WorkerDetails): Promise<void>;
  removeWorker(id: string): Promise<void>;
  listWorkers(): Promise<WorkerRecord[]>;
  /** Sets the `silentSince` of these workers to now, where it is not set. */
  noteSilence(beats: Beat[]): Promise<void>;
  /**
   * Removes the `lost` workers, counts a crash for each claim (or only `owner`'s) whose owner has no record, and frees
   * such owners' notices. Gives the number of claims. It judges no lease itself, since a clock can be set.
   */
  recover(lost: Beat[], owner?: string): Promise<number>;
  /** Gives notices (see `Change.notice`) that have no owner to this one, each to one caller. `id` is that of the job. */
  takeFailures(request: NoticeRequest): Promise<{ id: string; takes: number }[]>;
  /** Deletes the notices of these jobs that still have these tokens. */
  removeFailures(notices: ClaimRef[]): Promise<void>;
}

/** With `stages`, it applies only to a job that is in one of them once it is locked. */
export type Action = { stages?: Stage[] } & (
  | { kind: "hold" | "unhold" | "runNow" | "destroy" }
  /** With `force`, a job that has steps ends without unwinding. `withCaller`: its caller has not completed. */
  | { kind: "cancel"; force?: boolean; withCaller?: true }
  /** Has a suspended job run again, and ends none of its waits. */
  | { kind: "look"; patience: number }
  /** Has a job that waits for code that fits run again. */
  | { kind: "refit" }
  | { kind: "failDeadlocked"; message: string }
  | { kind: "throttle"; key: string; maxConcurrent: number }
);

/** What `jobs.update` changes. */
export interface JobEdit {
  payload?: string;
  priority?: number;
  queue?: string;
  runAt?: number;
}

export interface Administering {
  /** For jobs that are live or finished. `busy` are those that it could not lock without waiting. */
  administer(ids: string[], action: Action): Promise<{ changed: number; busy: string[] }>;
  /** Enqueues failed or cancelled jobs again, and says how many went in. */
  retry(ids: string[], afresh?: boolean): Promise<number>;
  /** Says whether it did. It leaves a job that it cannot lock without waiting. */
  edit(id: string, edit: JobEdit): Promise<boolean>;
  setPaused(queue: string, paused: boolean): Promise<void>;
  /** `tenant` is the fairness key for which the key stands, for `listLimits` to give. */
  setLimit(key: string, limit: number | null, tenant?: string): Promise<void>;
  /** Deletes a bounded batch of whatever has outlived its use. Says whether more may be left. */
  prune(): Promise<boolean>;
}
