import type { z } from "zod";
import type { EnqueueResult, NewJob } from "../backend/job.js";
import { StrandworkError, ValidationError } from "../errors.js";
import { specOf } from "../job/define.js";
import { jobOptions } from "../job/options.js";
import { prepareJob } from "../job/prepare.js";
import { limitedKeysOf } from "../policy/enqueue.js";
import { twinKeyOf } from "../policy/stages.js";
import { onConflictOf } from "../policy/twins.js";
import { requireFeature } from "../runtime/features.js";
import type { Runtime } from "../runtime/runtime.js";
import { defuse } from "../support/callbacks.js";
import { type Awaitable, isThenable } from "../support/flow.js";
import { parse } from "../support/input.js";
import { joining } from "./enclosing-transaction.js";
import { EnqueueBatcher } from "./enqueue-batcher.js";
import { KeyedBatcher } from "./keyed-batcher.js";
import { enqueueOptions, txOptions } from "./options.js";
import { repeatIfInDoubt } from "./repeat.js";

const noOptions: z.output<typeof enqueueOptions> = {};

const isGuarded = (job: NewJob) =>
  job.singleton !== null || job.idempotency !== undefined || limitedKeysOf(job).length > 0;

const laneOf = (job: NewJob) =>
  JSON.stringify([
    job.singleton && twinKeyOf(job),
    limitedKeysOf(job),
    job.settings.onConflict === "loose",
    job.idempotency?.key,
  ]);

function atIndex(error: unknown, index: number): unknown {
  return error instanceof ValidationError ? new ValidationError(`jobs[${index}].${error.field}`, error.problem) : error;
}

/**
 * With a `tx`, nothing here waits before the backend is called, unless a schema is asynchronous. A synchronous
 * transaction would be over by then.
 */
export class Producer {
  readonly #plain: EnqueueBatcher<NewJob, EnqueueResult>;
  /** For enqueues that may have to wait for a key. */
  readonly #guarded: KeyedBatcher<NewJob, EnqueueResult>;
  readonly #unbatched = new Set<PromiseLike<unknown>>();
  #closed = false;

  constructor(private readonly runtime: Runtime) {
    this.#plain = new EnqueueBatcher((jobs) => this.#write(jobs));
    this.#guarded = new KeyedBatcher({
      laneOf,
      write: (jobs, options) => (options ? runtime.backend.create(jobs, undefined, options) : this.#write(jobs)),
    });
  }

  enqueue(job: unknown, payload: unknown, options: unknown): Promise<EnqueueResult> {
    return joining(this.runtime.backend, options, (given) => this.#enqueue(job, payload, given));
  }

  enqueueSync(job: unknown, payload: unknown, options: unknown): EnqueueResult {
    return joining(this.runtime.backend, options, (given) => this.#enqueueSync(job, payload, given));
  }

  enqueueMany(items: unknown, options: unknown): Promise<EnqueueResult[]> {
    return joining(this.runtime.backend, options, (given) => this.#enqueueMany(items, given));
  }

  async #enqueue(job: unknown, payload: unknown, given: unknown): Promise<EnqueueResult> {
    const options = given === undefined ? noOptions : parse(enqueueOptions, given);
    const pending = prepareJob(this.#specOf(job), payload, options, this.runtime.maxPayloadBytes);
    const prepared = isThenable(pending) ? await pending : pending;
    const { tx } = options;
    if (!tx) return this.#send([prepared], tx, () => (isGuarded(prepared) ? this.#guarded : this.#plain).add(prepared));
    return this.submit([prepared], tx, () => this.#create([prepared], tx).then(([result]) => result as EnqueueResult));
  }

  #enqueueSync(job: unknown, payload: unknown, given: unknown): EnqueueResult {
    const { backend, maxPayloadBytes } = this.runtime;
    requireFeature(backend, "createSync");
    const options = parse(enqueueOptions, given ?? {});
    const prepared = prepareJob(this.#specOf(job), payload, options, maxPayloadBytes);
    if (isThenable(prepared)) {
      defuse(prepared);
      throw new ValidationError("schema", "enqueueSync cannot wait for an asynchronous schema");
    }
    return this.submit([prepared], options.tx, () => backend.createSync([prepared], options.tx)[0] as EnqueueResult);
  }

  async #enqueueMany(items: unknown, given: unknown): Promise<EnqueueResult[]> {
    if (!Array.isArray(items)) throw new ValidationError("jobs", "expected an array of { job, payload, options }");
    const { tx } = parse(txOptions, given ?? {});
    const jobs: NewJob[] = [];
    for (const item of items) {
      try {
        const pending = this.#prepareItem(item);
        jobs.push(isThenable(pending) ? await pending : pending);
      } catch (error) {
        throw atIndex(error, jobs.length);
      }
    }
    return jobs.length ? this.submit(jobs, tx, () => this.#create(jobs, tx)) : [];
  }

  /** For a write that is in none of these batches. `close` waits for it. */
  submit<T>(jobs: NewJob[], tx: unknown, store: () => T): T {
    const write = this.#send(jobs, tx, store);
    if (isThenable(write)) {
      const forget = () => this.#unbatched.delete(write);
      this.#unbatched.add(write);
      write.then(forget, forget);
    }
    return write;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.allSettled([this.#plain.idle(), this.#guarded.idle(), ...this.#unbatched]);
  }

  /** Refuses what the backend lacks, then calls `store` inside the telemetry's span. */
  #send<T>(jobs: NewJob[], tx: unknown, store: () => T): T {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    const { backend, telemetry } = this.runtime;
    if (tx) requireFeature(backend, "transact");
    if (!telemetry || !jobs.length) return store();
    return telemetry.enqueue(jobs, (trace) => {
      if (trace) for (const job of jobs) job.settings.trace = trace;
      return defuse(store());
    });
  }

  #specOf(job: unknown) {
    return this.runtime.definitions.note(specOf(job));
  }

  #prepareItem(item: { job?: unknown; payload?: unknown; options?: { tx?: unknown } } | null): Awaitable<NewJob> {
    const spec = this.#specOf(item?.job);
    for (const field in item) {
      if (field !== "job" && field !== "payload" && field !== "options") {
        throw new ValidationError(field, "expected only job, payload and options");
      }
    }
    if (item?.options?.tx) throw new ValidationError("options.tx", "give tx once, as enqueueMany's second argument");
    const options = item?.options === undefined ? noOptions : parse(jobOptions, item.options, "options");
    return prepareJob(spec, item?.payload, options, this.runtime.maxPayloadBytes);
  }

  #create(jobs: NewJob[], tx?: unknown): Promise<EnqueueResult[]> {
    return tx ? this.#write(jobs, tx) : repeatIfInDoubt(jobs, () => this.#write(jobs));
  }

  #write(jobs: NewJob[], tx?: unknown): Promise<EnqueueResult[]> {
    const { backend } = this.runtime;
    const job = jobs[0] as NewJob;
    if (jobs.length > 1 || job.singleton === null) return backend.create(jobs, tx);
    return backend.createSingleton(job, onConflictOf(job.settings), tx).then((result) => [result]);
  }
}
