import type { Duration } from "../support/input.js";
import type { JobDefinition } from "./define.js";
import type { Backoff, JobOptions } from "./options.js";
import type { StepWork } from "./storable.js";

export interface RenameOption {
  /** The name or names that the step had in earlier code, for the jobs that stored it so. */
  was?: string | string[];
}

/** What is left out is the job's. An `undo` has the same limits, and counts of its own. */
export interface StepLimits extends RenameOption {
  maxAttempts?: number;
  maxCrashes?: number;
  backoff?: Backoff | ((attempt: number, error: unknown) => Duration);
  /** Aborts the `ctx.signal` of its work, and fails that try. */
  timeout?: Duration;
}

export interface StepOptions<Result> extends StepLimits {
  /** Called with the step's result if the job ends without completing, before the undos of earlier steps. */
  undo?: (result: Result) => unknown;
  transaction?: false;
}

export interface TransactionalStepOptions<Result, Tx> extends StepLimits {
  /** It has a transaction too. */
  undo?: (result: Result, tx: Tx) => unknown;
  transaction: true;
}

export interface WaitForEventOptions extends RenameOption {
  /** Default: no limit. */
  timeout?: Duration | Date;
  /** The step's name, for a job that waits for one key more than once. Default: `event` and the key. */
  name?: string;
}

/** It has those options of an enqueue by which that cannot be dropped or rejected. */
export interface CallOptions<Result = unknown>
  extends Omit<JobOptions, "singleton" | "onConflict" | "idempotency">,
    RenameOption {
  /** Called with the child's result if the child has completed and this job ends without completing. */
  undo?: (result: Result) => unknown;
  /** Lets the child go on when this job fails or is cancelled. */
  detach?: boolean;
}

/**
 * Durable steps. Each has a name that is unique in its job. Its outcome is stored, and when the handler runs again from
 * the top, the step gives that outcome at once. A step that has failed for good throws a `StepError`.
 */
export interface StepContext {
  /** Runs `work` and stores its result. If `work` throws and attempts are left, this run ends, and `catch` sees nothing. */
  step<Result>(name: string, work: StepWork<Result>, options?: StepOptions<Awaited<Result>>): Promise<Awaited<Result>>;
  /** Commits what `work` writes through `tx` together with the step's result, so that it takes effect exactly once. */
  // biome-ignore lint/suspicious/noExplicitAny: a job is defined apart from any backend, so its author names the type
  step<Result, Tx = any>(
    name: string,
    work: StepWork<Result, [tx: Tx]>,
    options: TransactionalStepOptions<Awaited<Result>, Tx>,
  ): Promise<Awaited<Result>>;
  /** Waits for that long, or until that time, without holding a worker. */
  sleep(name: string, until: Duration | Date, options?: RenameOption): Promise<void>;
  /** Waits until `client.events.emit` has been called with this key, earlier or later. Gives `null` on a timeout. */
  waitForEvent<Payload = unknown>(key: string, options?: WaitForEventOptions): Promise<{ payload: Payload } | null>;
  /** Enqueues a child job, once, and waits for its result. */
  call<Payload, Result, Input>(
    name: string,
    job: JobDefinition<Payload, Result, Input>,
    ...rest: undefined extends NoInfer<Input>
      ? [payload?: NoInfer<Input>, options?: CallOptions<Awaited<NoInfer<Result>>>]
      : [payload: NoInfer<Input>, options?: CallOptions<Awaited<NoInfer<Result>>>]
  ): Promise<Awaited<Result>>;
  /** Marks a change of the code. It gives `false` to a job that had passed this point before the change, in every run. */
  patched(id: string): Promise<boolean>;
  /** Ends this run, and starts the job again with this payload and no stored steps. It keeps its id and its keys. */
  continueAs(payload?: unknown): Promise<never>;
}
