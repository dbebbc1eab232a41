/** Where an unfinished job is. The first five are gates that it waits at; only `ready` can be claimed. */
export type LiveStage =
  "strand" | "time" | "singleton" | "concurrency" | "paused" | "ready" | "prefetched" | "running" | "held";

export type FinalStage = "completed" | "failed" | "cancelled";
export type Stage = LiveStage | FinalStage;

export type OnConflict = "latest" | "useEarliest" | "overwrite" | "replace" | "patient" | "loose";

export interface Throttle {
  limit: number;
  per: number;
}

export interface JobLimits {
  performLimit?: number;
  performThrottle?: Throttle;
  enqueueLimit?: number;
  totalLimit?: number;
  enqueueThrottle?: Throttle;
}

/** A concurrency key, with the limits that one job puts on it. */
export interface KeyLimits extends JobLimits {
  key: string;
}

export interface Fairness {
  /** The fairness key. */
  tenant: string;
  weight: number;
}

export interface Idempotency {
  /** The key with its scope, in up to 800 bytes. */
  key: string;
  /** The key as format 2 stored it. One that is still stored so counts for every scope. */
  unscoped: string;
  /** In milliseconds. */
  window: number;
  /** Differs for each enqueue, so that one that is repeated can tell its own job from another's. */
  token: string;
}

/** What the write of a step may note of its journal. */
export interface JournalMarks {
  /** About how much memory it takes. A small one has none. */
  bytes?: number;
  /** The highest limit of any step that counts its own crashes. */
  maxCrashes?: number;
  /** It has called a child. */
  calls?: true;
  /** `possible`: a step has an undo. `begun`: an undo has started. `done`: the job has ended, and none is left. */
  undo?: "possible" | "begun" | "done";
}

/** Why a job that still runs will end without completing. */
export interface Unwinding {
  cause: "cancelled" | "expired" | "crashed" | "interrupted" | "failed";
  /** The `Failure` that it will end with, as JSON text. */
  error?: string;
  /** Its handler may take no more steps. */
  sealed?: true;
  /** What the job had when it began to unwind, and has again once it has ended. */
  had: Pick<Job, "attempts" | "crashes" | "expiresAt">;
}

/** Where a job's durable steps are. */
export interface Journal extends JournalMarks {
  /** The job's `position` when it stored its first step, with a count for each `continueAs`. No other journal has it. */
  name: string;
  /** Rises with each retry by hand. */
  round: number;
  retriedAt?: number;
  /** It is large or has waits, so admission deletes it, a part at a time. */
  swept?: true;
  /** An operator has ended the job's sleep. */
  hurried?: true;
  unwinding?: Unwinding;
  /** It was cancelled with `force` while it was claimed. */
  forced?: true;
  /** How many runs in a row have not fitted it. */
  misfits?: number;
  /** How many milliseconds its handler gets before it is taken to be at rest. */
  patience?: number;
}

/** What a job waits for between two runs. The first five fields describe one of the steps that wait. */
export interface Suspension {
  /** `misfit`: the handler has not asked for the stored `step`. It `asked` for another, if any. */
  kind: "sleep" | "event" | "call" | "misfit";
  step: string;
  asked?: string;
  event?: string;
  childId?: string;
  /** How many steps are waiting, and how many the job has. */
  waiting: number;
  size: number;
  /** It has a time to wake at. */
  timed: boolean;
}

/** The step that called a job. */
export interface Caller {
  id: string;
  /** The key of the event that the job's end is. */
  event: string;
  /** How many jobs wait above it, and the strands that they hold. */
  depth: number;
  strands: string[];
  /** The call has an undo, which needs the job's result. */
  undoes?: true;
  /** It was cancelled because its caller did not complete. */
  ended?: true;
}

/** Something that happened to a job, other than an attempt's failure. */
export interface JobNote {
  kind: "completed" | "crashed" | "interrupted" | "cancelled" | "retried" | "unheld" | "updated";
  at: number;
  /** For a note about a run. */
  attempt?: number;
  workerId?: string;
  /** What a thread died of, or which fields were updated. */
  detail?: string;
}

/** The firing of a schedule that enqueued a job. */
export interface ScheduledRun {
  schedule: string;
  slot: number;
  /** The name of the run's record. */
  record?: string;
  manual?: true;
}

/** What only core reads of a job. It is stored as one JSON value. Durations are milliseconds. */
export interface JobSettings extends JobLimits {
  /** That of its definition, if it is above 1. */
  version?: number;
  maxAttempts?: number;
  maxCrashes?: number;
  maxInterruptions?: number;
  backoff?: { delay: number; factor: number; max?: number; jitter: number };
  timeout?: number;
  keepCompleted?: number | true;
  keepFailed?: number;
  onConflict?: OnConflict;
  /** With either of these two the job waits in a line with others like it. */
  keys?: KeyLimits[];
  fairness?: Fairness;
  /** Its latest crash took only its own thread or process. */
  crashedAlone?: true;
  trace?: Record<string, string>;
  /** Where in its pipeline a step is. */
  cursor?: string;
  journal?: Journal;
  suspension?: Suspension;
  caller?: Caller;
  run?: ScheduledRun;
  /** A `NewJob`, as JSON text. */
  deadLetter?: string;
}

/** What a job is given at enqueue. Compare every name and key as bytes. */
export interface JobIdentity {
  name: string;
  /** What workers claim it by, where that is not its name. */
  route: string | null;
  queue: string;
  tag: string;
  priority: number;
  expiresAt: number | null;
  strand: string | null;
  singleton: string | null;
  /** The first of its concurrency keys. */
  concurrencyKey: string | null;
  pipelineId: string | null;
  /** The index of its step in the pipeline's definition. */
  pipelineStep: number | null;
  settings: JobSettings;
}

export interface NewJob extends JobIdentity {
  /** Opaque text: well-formed Unicode, with no NUL. */
  payload: string;
  /** `null` means `delay` milliseconds from now, by the store's clock. */
  runAt: number | null;
  delay: number;
  /** That of the job which this one runs again, if it is a retry by hand. */
  salt?: number;
  /** No part of the stored job. */
  idempotency?: Idempotency;
  /** Set if it is an old job that is retried by hand: what it keeps. */
  former?: Pick<Job, "id" | "createdAt" | "history">;
}

export interface AttemptError {
  attempt: number;
  at: number;
  name: string;
  message: string;
  /** The error's own `code`, or else that of the nearest cause that has one. */
  code?: string;
  /** Followed by those of its causes. */
  stack?: string;
  /** Its own plain members, with dates written as in a payload. */
  fields?: Record<string, unknown>;
  /** It was a `PermanentError`. */
  permanent?: true;
  /** The durable step that it came from. */
  step?: string;
  /** The worker that had the job. */
  workerId?: string;
}

/** A stored job, without its payload. Times are milliseconds since 1970, by the store's clock. */
export interface Job extends JobIdentity {
  /** Decimal digits. Ids rise, and are never used twice. */
  id: string;
  /** Its order in its strand: its id, or a newly drawn one after a retry by hand. */
  position: string;
  /** A random number of 48 bits. With the id, it tells this job from those of every other store, and of any copy of this one. */
  salt: number;
  stage: Stage;
  /** What it waits in at the last gate: its one concurrency key, or else the name of its `Line`. */
  line: string | null;
  /** It has a strand and has not reached the head of it. */
  behind: boolean;
  /** It is always claimed as `prefetched`, and may run only after `transferLock`. */
  careful: boolean;
  /** It was cancelled while claimed. */
  cancelling: boolean;
  /** It was retried by hand, and has taken no newer payload since. */
  retried: boolean;
  /** Attempts that have ended. */
  attempts: number;
  crashes: number;
  /** Runs that a worker's stop has cut short, since it last snoozed or stored a step. */
  interruptions: number;
  /** Snoozes in a row that asked to run again almost at once. */
  hastySnoozes: number;
  owner: string | null;
  token: string | null;
  createdAt: number;
  runAt: number;
  /** The time by which it is in claim order: its `runAt`, but for a fair job that has been admitted in its turn. */
  orderAt: number;
  /** When admission must next look at it. A claim clears it. */
  wakeAt: number | null;
  /** Its latest claim. A singleton is the queued one of its key and name while this is `null`. */
  startedAt: number | null;
  finishedAt: number | null;
  /** When `prune` may delete it, once finished. */
  removeAt: number | null;
  supersededBy: string | null;
  /** Oldest first. */
  history: (AttemptError | JobNote)[];
  progress: string | null;
  result: string | null;
}

export interface StoredJob extends Job {
  payload: string;
}

/** A job to insert. The store draws its id and position. */
export type JobRow = Omit<StoredJob, "id" | "position">;

/** Names one claim. A write that carries it counts only while the job still has that token. */
export interface ClaimRef {
  id: string;
  token: string;
}

export type Claim = ClaimRef &
  Pick<
    StoredJob,
    | "name"
    | "queue"
    | "salt"
    | "payload"
    | "attempts"
    | "crashes"
    | "careful"
    | "settings"
    | "pipelineId"
    | "pipelineStep"
  > & {
    /** Set for a job that has a strand, by a backend whose `settle` can claim the next. */
    stranded?: boolean;
  };

/** Tells admission to look at a key again. Append-only, so writing one never waits. */
export interface Nudge {
  kind:
    | "strand"
    | "singleton"
    | "concurrency"
    | "limit"
    | "recall"
    | "queue"
    | "served"
    | "unserved"
    | "pipeline"
    | "event"
    | "resume"
    | "cancel"
    | "journal";
  key: string;
}

/** A start or an enqueue that counts against its key's throttle, or a pause. When it expires, admission is nudged. */
export interface Mark {
  kind: "start" | "enqueue" | "pause";
  key: string;
  expiresAt: number;
}

/** Says that a job has failed for good, until a worker has announced that. `name` is that of its handler. */
export interface Notice {
  name: string;
  owner: string | null;
  token: string | null;
  takes: number;
}

/** What core decided for one locked job. `after` is `null` to delete it. */
export interface Change {
  before: Job;
  after: Job | null;
  payload?: string;
  marks?: Mark[];
  notice?: Notice;
  /** The job completed with this result, which its caller gets. */
  result?: string;
}

export type EnqueueLimit = "enqueueLimit" | "totalLimit" | "enqueueThrottle";

export type EnqueueResult =
  | { id: string; outcome: "inserted" | "updated" | "dropped"; limit?: undefined }
  | { id: null; outcome: "rejected"; limit: EnqueueLimit };

export interface WriteOptions {
  /**
   * If another transaction holds one of the keys, the write does not wait. It stores nothing, and throws a
   * `StrandworkError` whose code is `held`. It never comes with a `tx`.
   */
  impatient?: boolean;
}
