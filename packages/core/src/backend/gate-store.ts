import type { Awaitable } from "../support/flow.js";
import type { Change, Job, JobRow, Nudge } from "./job.js";
import type { LineGateStore } from "./lines.js";
import type { FanIn, Pipeline } from "./pipelines.js";
import type { RosterStore } from "./roster.js";
import type { StepGateStore } from "./steps.js";

export interface KeyUsage {
  key: string;
  /** Jobs that are `ready` or `prefetched`. */
  admitted: number;
  running: number;
  /** Unexpired `start` marks. */
  starts: number;
}

export type Gate = "strand" | "time" | "singleton" | "concurrency";
export type Waiter = Pick<Job, "id" | "strand" | "singleton" | "line">;

/**
 * What admission may do under its lock. Each read sees all that was committed before that read, and this
 * transaction's own writes. Nothing here waits for a row. No method is called with an empty list.
 */
export interface GateStore {
  readonly now: number;
  /** Deletes and gives the oldest nudges. Also deletes expired marks, giving a `concurrency` nudge for each. */
  takeNudges(limit: number): Awaitable<Nudge[]>;
  /** For nudges whose rows an open transaction holds, kept apart so that they delay no other key. `peek` counts them. */
  deferred: {
    add(nudges: Nudge[]): Awaitable<void>;
    /** Deletes and gives the oldest. */
    take(limit: number): Awaitable<Nudge[]>;
  };
  /** Up to `limit` of the queues' jobs at this gate, the first in claim order. At `time`, only those that are due. */
  firstWaiters(queues: string[], stage: Gate, limit: number): Awaitable<Waiter[]>;
  /** Locks and gives jobs whose `wakeAt` has come, earliest first, passing over locked ones. */
  lockDue(limit: number): Awaitable<Job[]>;
  /** Locks and gives those of the unfinished jobs that can be locked at once, in any order. */
  lock(ids: string[]): Awaitable<Job[]>;
  /** Those of the jobs that are unfinished, read without a lock. */
  unfinished(ids: string[]): Awaitable<string[]>;
  /** The first job of each strand by `behind`, then `position`, where that job is still behind. */
  waitingHeads(strands: string[]): Awaitable<Pick<Job, "id" | "position" | "strand">[]>;
  /** Every unfinished job with one of these singleton keys, as of one moment. */
  singletonJobs(keys: string[]): Awaitable<Job[]>;
  /** For each concurrency key, up to `limit` ids of its jobs in that stage, in claim order. */
  jobsOfKeys(keys: string[], stage: "concurrency" | "ready", limit: number): Awaitable<Pick<Job, "id" | "line">[]>;
  /** Ids of the queue's jobs in that stage that have a concurrency key, in claim order. */
  keyedJobsOfQueue(queue: string, stage: "concurrency" | "paused" | "ready", limit: number): Awaitable<string[]>;
  /** Each key's numbers are as of one moment. */
  usage(keys: string[]): Awaitable<KeyUsage[]>;
  limits(keys: string[]): Awaitable<{ key: string; limit: number }[]>;
  pausedQueues(): Awaitable<string[]>;
  roster: RosterStore;
  /** Writes the changes alone: admission passes their nudges to `nudge` itself. */
  write(changes: Change[]): Awaitable<void>;
  nudge(nudges: Nudge[]): Awaitable<void>;
  pipelines: PipelineGateStore;
  lines: LineGateStore;
  steps: StepGateStore;
}

/** Waiting jobs that have the same queue and line. The `settings` are those of any one of them. */
export interface WaitingGroup extends Pick<Job, "queue" | "concurrencyKey" | "settings"> {
  count: number;
  /** The earliest time at which one of them became due, was answered or expired. */
  dueAt: number;
}

export interface WaitingGroups {
  groups: WaitingGroup[];
  /** Some gate has more jobs than were looked at. */
  sampled: boolean;
}

/** What it takes to tell, without the admission lock, what admission would let through. */
export interface GateReader extends Pick<GateStore, "usage" | "limits" | "pausedQueues" | "keyedJobsOfQueue"> {
  lines: Pick<LineGateStore, "usage" | "reservers">;
  /**
   * The due jobs that only a concurrency key, a turn or a paused queue could still stop, and the expired ones that
   * are not `ready`, since it takes a worker to fail those. It may look at only `sample` jobs of each gate.
   */
  waitingGroups(sample: number): Awaitable<WaitingGroups>;
}

export interface PipelineGateStore {
  /** Reads without locking. */
  get(ids: string[]): Awaitable<Pipeline[]>;
  /** Writes the pipeline if it can be locked at once and is still in the same run and not ended. */
  end(pipeline: Pipeline): Awaitable<boolean>;
  fanIn(pipelineId: string, topic: string): Awaitable<FanIn | null>;
  /** Positions of the topic's records, ascending from `from`. */
  positions(pipelineId: string, topic: string, from: number, limit: number): Awaitable<number[]>;
  /** Stores `arrived`, or deletes the fan-in once that equals its width. */
  advance(fanIn: FanIn): Awaitable<void>;
  /** Up to `limit` ids of its unfinished jobs that are not unwinding. */
  liveJobs(pipelineId: string, limit: number): Awaitable<string[]>;
  /** Its failed or cancelled job with the lowest id. */
  firstFailure(pipelineId: string): Awaitable<Job | null>;
  /** Inserts the rows alone: admission passes their nudges to `nudge` itself. */
  insert(rows: JobRow[]): Awaitable<void>;
  /**
   * Those of the pipelines that have no unfinished job, and no fan-in with a record at `arrived`, each as of one moment.
   * `failed` says whether it has a `firstFailure`.
   */
  idle(ids: string[]): Awaitable<{ id: string; failed: boolean }[]>;
  /** `end` for each of these completed runs, with the value at position 0 of `outputTopic` as its output. Gives the ids written. */
  complete(pipelines: Pipeline[]): Awaitable<string[]>;
}
