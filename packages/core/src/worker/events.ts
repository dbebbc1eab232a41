import type { AbortCode } from "../errors.js";
import type { JobSummary } from "../job/context.js";
import type { Logger } from "../runtime/logger.js";
import { isThenable } from "../support/flow.js";

/** Those that tell how an attempt ended come once that is stored. Durations are milliseconds. */
export interface WorkerEvents {
  started: { job: JobSummary };
  progress: { job: JobSummary; progress: unknown };
  /** The handler called `ctx.log`. `fields` are as they are stored. */
  log: { job: JobSummary; message: string; fields: Record<string, unknown> | undefined };
  completed: { job: JobSummary; result: unknown; duration: number };
  /** An attempt failed, and the job will run again. */
  retrying: { job: JobSummary; error: unknown; delay: number; duration: number };
  /** The job failed for good. */
  failed: { job: JobSummary; error: unknown; duration: number };
  snoozed: { job: JobSummary; delay: number };
  /** The job's steps are waiting: `step` names one of them. `until` is when it wakes at the latest. */
  suspended: { job: JobSummary; step: string; until: Date | null; duration: number };
  /** The handler did not ask for the stored `step`, so the job waits for code that does. `repeated`: nor did the last run. */
  misfit: { job: JobSummary; step: string; repeated: boolean };
  /** The job has failed or was cancelled, and runs again for its cleanup and undos. `failed` or `cancelled` follows. */
  unwinding: { job: JobSummary; error: unknown; duration: number };
  /** The handler called `ctx.continueAs`. */
  continued: { job: JobSummary; duration: number };
  cancelled: { job: JobSummary };
  /** A running job was given back, because the worker is stopping or could not renew its lease. */
  released: { job: JobSummary; reason: AbortCode };
  /** A handler has run on for `abortGrace` after an abort. Its job keeps its keys until it returns or the process ends. */
  abandoned: { job: JobSummary };
  /** An isolated handler's thread or process died. The job runs again, unless it has used up its `maxCrashes`. */
  crashed: { job: JobSummary; error: unknown; duration: number };
  /** The event loop was blocked for a quarter of the lease or more. `job` is the likely cause. */
  blocked: { job: JobSummary | undefined; duration: number; message: string };
  /** The job had been taken from this worker, so the attempt's outcome was discarded. */
  lost: { job: JobSummary };
  /** This worker freed the jobs of one that was lost. */
  recovered: { count: number };
  /** Something other than a job went wrong, such as a query, a hook or a listener. The worker goes on. */
  error: { error: unknown };
  stopped: Record<string, never>;
}

type Listener<Name extends keyof WorkerEvents> = (event: WorkerEvents[Name]) => unknown;

/** Unlike Node's emitter, it never lets a listener's failure reach the code that emits. */
export class Events {
  readonly #listeners = new Map<keyof WorkerEvents, Set<Listener<never>>>();

  constructor(
    private readonly logger: Logger,
    private readonly workerId: string,
  ) {}

  on<Name extends keyof WorkerEvents>(name: Name, listener: Listener<Name>) {
    this.#listeners.set(name, new Set(this.#listeners.get(name)).add(listener));
  }

  off<Name extends keyof WorkerEvents>(name: Name, listener: Listener<Name>) {
    this.#listeners.get(name)?.delete(listener);
  }

  has(name: keyof WorkerEvents): boolean {
    return Boolean(this.#listeners.get(name)?.size);
  }

  emit<Name extends keyof WorkerEvents>(name: Name, event: WorkerEvents[Name]) {
    for (const listener of this.#listeners.get(name) ?? []) {
      try {
        const result = (listener as Listener<Name>)(event);
        if (isThenable(result)) result.then(undefined, this.#listenerFailed.bind(this, name));
      } catch (error) {
        this.#listenerFailed(name, error);
      }
    }
  }

  #listenerFailed(name: keyof WorkerEvents, error: unknown) {
    if (name === "error") this.#log(error, "An error listener failed");
    else this.report(error, `A ${name} listener failed`);
  }

  /** Runs a user's callback, which may throw or reject. */
  async guard(callback: () => unknown, message: string) {
    try {
      await callback();
    } catch (error) {
      this.report(error, message);
    }
  }

  report(error: unknown, message: string) {
    this.#log(error, message);
    this.emit("error", { error });
  }

  #log(err: unknown, message: string) {
    this.logger.error({ err, workerId: this.workerId }, message);
  }
}
