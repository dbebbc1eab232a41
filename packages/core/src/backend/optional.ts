import type { HistoryRecord } from "./history.js";
import type { ClaimRef, EnqueueResult, Idempotency, NewJob, WriteOptions } from "./job.js";

/** Attempts that ended in one minute. `at` is the minute's start. */
export interface Activity {
  at: number;
  completed: number;
  failed: number;
}

export const activityKept = 25 * 3_600_000;

/** The counters behind the charts. `prune` deletes minutes more than `activityKept` old. */
export interface ActivityStore {
  /** Adds to the current minute. */
  record(counts: Omit<Activity, "at">): Promise<void>;
  /** The minutes whose `at` is `since` or later, oldest first. */
  list(since: number): Promise<Activity[]>;
}

export interface LockRecord {
  name: string;
  owner: string;
  token: number;
  acquiredAt: number;
  expiresAt: number;
}

/** Named locks. One that has expired is treated everywhere as if it were gone, and `prune` deletes it. */
export interface LockStore {
  /** Gives a token higher than any earlier one for that name, or `null` if the lock is held. */
  acquire(name: string, owner: string, ttl: number): Promise<number | null>;
  renew(name: string, token: number, ttl: number): Promise<boolean>;
  /** With a `null` token, releases it whoever holds it. */
  release(name: string, token: number | null): Promise<boolean>;
  /** In name order. */
  list(name?: string): Promise<LockRecord[]>;
}

export interface Schedule {
  name: string;
  /** Opaque text. */
  spec: string;
  /** `null` while it is paused. */
  nextAt: number | null;
  lastAt: number | null;
  lastJobId: string | null;
  /** How many of its jobs have piled up with no worker to take them, as of its latest slot. */
  unserved: number;
  /** Different after every write. */
  revision: string;
}

export interface ScheduleStore {
  /**
   * In name order. With `dueBy`, only those whose `nextAt` is no later, and with `after`, only later names.
   * `limit` keeps the first so many. With both `dueBy` and `limit`, the order is that of `nextAt` instead.
   */
  list(filter: { name?: string; dueBy?: number; after?: string; limit?: number }): Promise<Schedule[]>;
  /**
   * Writes the schedule and creates the jobs together, if its stored revision is `expected` (`null`: there is none).
   * The last id among the jobs' results replaces `lastJobId`. A job that was rejected has none.
   * A backend with `history` also stores the records that `runs` gives, and deletes all but the latest `runsKept` of
   * the schedule's `runsTopic`.
   */
  save(
    schedule: Schedule,
    expected: string | null,
    jobs: NewJob[],
    runs?: (results: EnqueueResult[]) => HistoryRecord[],
  ): Promise<boolean>;
  /** Also deletes the records of its runs. */
  remove(name: string): Promise<boolean>;
}

export type PipelineStatus = "pending" | "in_progress" | "completed" | "halted" | "cancelled";

export interface PipelineRun {
  number: number;
  status: PipelineStatus;
  startedAt: number | null;
  finishedAt: number | null;
  reason: string | null;
}

/** A pipeline and its current run share one row. A claim of a step moves a `pending` one to `in_progress`. */
export interface Pipeline extends PipelineRun {
  id: string;
  name: string;
  createdAt: number;
  /** When `prune` may delete it, with its records, fan-ins and finished jobs. */
  removeAt: number | null;
  /** Stored as one JSON value. */
  plan: { steps: unknown[]; onHalt: NewJob | null; keep: number | null; keepHalted: number | null };
  earlierRuns: PipelineRun[];
  input: string;
  output: string | null;
}

/** A completed step, or a chunk of elements. Unique by pipeline, topic and position. */
export interface PipelineRecord {
  topic: string;
  /** Decimal digits. */
  position: string;
  step: number | null;
  value: string | null;
}

/** Becomes `job` once its topic has a record at every position below `width`. */
export interface FanIn {
  pipelineId: string;
  topic: string;
  width: number;
  /** Every position below this has a record. */
  arrived: number;
  job: NewJob;
}

/** What follows from a step's completion, to be stored with it. Its jobs have no guards. */
export interface Sequel {
  pipelineId: string;
  records: PipelineRecord[];
  jobs: NewJob[];
  fanIn?: FanIn;
}

export interface PipelineQuery {
  id?: string;
  name?: string;
  status?: PipelineStatus;
  /** Only ids lower than this. */
  before?: string;
  limit: number;
}

export interface PipelineStart {
  pipeline: Pick<Pipeline, "name" | "plan" | "input">;
  first: NewJob;
  idempotency?: Idempotency;
}

/** It has a `token` if the start had an idempotency key: the one that is stored with that key. */
export interface PipelineStarted {
  id: string;
  token?: string;
}

export interface PipelineStore {
  /**
   * For each in turn, stores `newPipeline`, and `first` with the new id as its `pipelineId`. It stores all or none.
   * A start with an idempotency key first locks that. If it was stored within its window, it starts nothing, and
   * gives the id and token that were stored with it.
   */
  start(starts: PipelineStart[], tx?: unknown, options?: WriteOptions): Promise<PipelineStarted[]>;
  /** Newest first. */
  list(query: PipelineQuery): Promise<Pipeline[]>;
  /** Those of the pipelines that are cancelled, read without a lock. */
  cancelledAmong(ids: string[]): Promise<string[]>;
  /** Stores a record if the claim is still good. Storing the same one again changes nothing. */
  append(claim: ClaimRef, pipelineId: string, record: PipelineRecord): Promise<boolean>;
  /** Values of the topic's records from position `from`, in order. It may stop early, to bound their size. */
  read(pipelineId: string, topic: string, from: number, limit: number): Promise<string[]>;
  /** Records for each step that has any. */
  countRecords(pipelineId: string): Promise<{ step: number; count: number }[]>;
  /** Writes `cancelPipeline`, and a `pipelineNudge`. */
  cancel(id: string): Promise<boolean>;
  /** Writes `revivePipeline`, and enqueues its failed and cancelled jobs again as `retry` would. */
  revive(id: string): Promise<boolean>;
}
