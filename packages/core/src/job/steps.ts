import type { Duration } from "../support/input.js";
import type { JobDefinition } from "./define.js";
import type { JobOptions } from "./options.js";

export interface WaitForEventOptions {
  /** Default: no limit. */
  timeout?: Duration;
  /** The step's name, for a job that waits for one key more than once. Default: `event` and the key. */
  name?: string;
}

/** Those options of an enqueue by which it cannot be dropped or rejected. */
export type CallOptions = Omit<JobOptions, "singleton" | "onConflict" | "idempotency">;

/**
 * Durable steps. Each has a name that is unique in its job. Its outcome is stored, and when the handler runs again from
 * the top, the step gives that outcome at once. A step that has failed for good throws a `StepError`.
 */
export interface StepContext {
  /** Runs `work` and stores its result. If `work` throws and attempts are left, this run ends, and `catch` sees nothing. */
  step<Result>(name: string, work: () => Result, options?: { transaction?: false }): Promise<Awaited<Result>>;
  /** Commits what `work` writes through `tx` together with the step's result, so that it takes effect exactly once. */
  // biome-ignore lint/suspicious/noExplicitAny: a job is defined apart from any backend, so its author names the type
  step<Result, Tx = any>(
    name: string,
    work: (tx: Tx) => Result,
    options: { transaction: true },
  ): Promise<Awaited<Result>>;
  /** Waits without holding a worker. */
  sleep(name: string, duration: Duration): Promise<void>;
  /** Waits until `client.events.emit` has been called with this key, earlier or later. Gives `null` on a timeout. */
  waitForEvent<Payload = unknown>(key: string, options?: WaitForEventOptions): Promise<{ payload: Payload } | null>;
  /** Enqueues a child job, once, and waits for its result. */
  call<Payload, Result, Input>(
    name: string,
    job: JobDefinition<Payload, Result, Input>,
    ...rest: undefined extends NoInfer<Input>
      ? [payload?: NoInfer<Input>, options?: CallOptions]
      : [payload: NoInfer<Input>, options?: CallOptions]
  ): Promise<Awaited<Result>>;
}
