import type { Duration } from "../support/input.js";
import type { StepContext } from "./steps.js";

/** What a handler, a middleware and a batch handler all know. */
export interface RunContext {
  readonly name: string;
  readonly version: number;
  /** Aborted on timeout, cancel, stop and a lost lease. Its `reason` is an `AbortedError`. */
  readonly signal: AbortSignal;
  // client/client.ts adds `client`.
}

/** What a single job's `ctx` and an item of a batch both have. */
interface JobAids {
  /** For a payment provider or the like. It is the same in every attempt, and no other job has it, in any store. */
  readonly idempotencyKey: string;
  /** The time for which a schedule enqueued it, which stays the same through retries. `null` for any other job. */
  readonly scheduledFor: Date | null;
  /** Adds a line to the job's stored log, and sends it to the client's logger. It never throws, and cuts what is too long. */
  log(message: string, fields?: Record<string, unknown>): void;
}

export interface JobContext extends RunContext, StepContext, JobAids {
  readonly id: string;
  readonly queue: string;
  /** 1 on the first run, and again after each stored step. Inside a step's work, it counts that step's tries. */
  readonly attempt: number;
  readonly maxAttempts: number;
  /** Stores any JSON value for `client.jobs.get` to show. Calls made in quick succession share a write. */
  progress(value: unknown): Promise<void>;
  /** Ends this run by throwing. The job runs again after `delay`, without having used an attempt. */
  snooze(delay: Duration): never;
  /**
   * Commits what `work` writes through `tx`, any jobs it enqueues with `{ tx }`, and this job's completion, together
   * or not at all. `tx` is the driver's own connection, and what `work` returns is the job's result.
   */
  // biome-ignore lint/suspicious/noExplicitAny: a job is defined apart from any backend, so its author names the type
  transaction<Tx = any, Result = unknown>(work: (tx: Tx) => Result): Promise<Awaited<Result>>;
  /**
   * Completes this job inside your own open transaction, of any library. It throws if this worker has lost the job:
   * let that roll the transaction back. If the transaction does not commit, the attempt fails.
   */
  completeIn(tx: object, result?: unknown): Promise<void>;
}

export interface BatchItem<Payload> extends JobAids {
  readonly id: string;
  readonly payload: Payload;
  readonly attempt: number;
  /** This item succeeded, even if the handler goes on to throw. */
  complete(result?: unknown): void;
  /** This item's attempt failed, even though the handler returns. */
  fail(error: unknown): void;
}

export interface JobSummary {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly attempt: number;
}

export interface MiddlewareContext extends RunContext {
  /** The one job that is being run, or those of a batch. */
  readonly jobs: readonly (JobSummary & {
    readonly payload: unknown;
    readonly trace?: Record<string, string>;
    readonly fairnessKey?: string;
  })[];
}

/** Wraps every call of a handler. It must call `next`, and return what `next` gives. */
export type Middleware = (context: MiddlewareContext, next: () => Promise<unknown>) => Promise<unknown>;
