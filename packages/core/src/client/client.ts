import { z } from "zod";
import { Events } from "../admin/events.js";
import { Inbox } from "../admin/inbox.js";
import { Jobs } from "../admin/jobs.js";
import { KeyControls } from "../admin/key-controls.js";
import { Limits } from "../admin/limits.js";
import { Locks } from "../admin/locks.js";
import { Queues } from "../admin/queues.js";
import { Tenants } from "../admin/tenants.js";
import { Workers } from "../admin/workers.js";
import type { Backend, MigrateOptions } from "../backend/backend.js";
import type { EnqueueResult } from "../backend/job.js";
import { findProblems } from "../diagnosis/diagnose.js";
import type { Problem } from "../diagnosis/problem.js";
import { StrandworkError } from "../errors.js";
import type { AnyJob, JobDefinition } from "../job/define.js";
import { Definitions } from "../job/definitions.js";
import { Pipelines } from "../pipelines/pipelines.js";
import type { EnqueueItem, EnqueueOptions, PayloadAnd, TransactionOption } from "../producer/options.js";
import { Producer } from "../producer/producer.js";
import { ConsoleLog } from "../runtime/console-log.js";
import { guardedLogger, type Logger } from "../runtime/logger.js";
import type { Runtime } from "../runtime/runtime.js";
import { Schedules } from "../schedules/schedules.js";
import { defuse, synchronous } from "../support/callbacks.js";
import { callback, count, parse } from "../support/input.js";
import { within } from "../support/time.js";
import { budgetOf, type DrainOptions, type DrainResult } from "../worker/draining/drain.js";
import type { WorkerOptions } from "../worker/options.js";
import { Worker } from "../worker/worker.js";
import type { Telemetry } from "./telemetry.js";

// A handler's context holds the client, and the client is built on jobs and workers. The member is declared from here
// so that those need not import the layer above them.
declare module "../job/context.js" {
  interface RunContext {
    readonly client: Client;
  }
}

export interface ClientOptions {
  backend: Backend;
  /** The limit on a payload or a result, as JSON. Default 1 MiB. */
  maxPayloadBytes?: number;
  /** Default: warnings, errors and failed jobs go to the console, one line each. */
  logger?: Logger;
  telemetry?: Telemetry;
}

const having = <T>(methods: (keyof T)[], what: string) =>
  z.custom<T>(
    (value) => methods.every((method) => typeof (value as T | null)?.[method] === "function"),
    `expected ${what}`,
  );

export const clientOptions = z.strictObject({
  backend: having<Backend>(["getAndLockNextAvailable"], "a backend, such as sqlite({ filename })"),
  maxPayloadBytes: count.default(2 ** 20),
  logger: having<Logger>(["debug", "info", "warn", "error"], "a logger with debug, info, warn and error").optional(),
  telemetry: having<Telemetry>(["attach", "enqueue", "middleware"], "a Telemetry").optional(),
});

const migrateOptions = z.strictObject({ onProgress: callback<NonNullable<MigrateOptions["onProgress"]>>().optional() });

export class Client {
  readonly backend: Backend;
  /** The limit on a payload or a result, as JSON. */
  readonly maxPayloadBytes: number;
  readonly jobs: Jobs;
  readonly queues: Queues;
  readonly workers: Workers;
  readonly limits: Limits;
  readonly tenants: Tenants;
  readonly locks: Locks;
  readonly schedules: Schedules;
  readonly pipelines: Pipelines;
  readonly inbox: Inbox;
  readonly events: Events;
  readonly #runtime: Runtime;
  readonly #telemetry: Telemetry | undefined;
  readonly #producer: Producer;
  readonly #console = new ConsoleLog();
  readonly #started = new Set<Worker>();
  readonly #detach: (() => void) | undefined;
  #closing: Promise<void> | undefined;

  /** @internal */
  constructor(options: ClientOptions) {
    const { backend, maxPayloadBytes, logger, telemetry } = parse(clientOptions, options);
    this.#runtime = {
      backend,
      maxPayloadBytes,
      logger: guardedLogger(logger ?? this.#console, logger !== undefined),
      telemetry,
      definitions: new Definitions(),
    };
    this.#telemetry = telemetry;
    this.#producer = new Producer(this.#runtime);
    this.backend = backend;
    this.maxPayloadBytes = maxPayloadBytes;
    this.jobs = new Jobs(this.#runtime);
    this.queues = new Queues(backend);
    this.workers = new Workers(backend);
    const controls = new KeyControls(backend, () => {
      for (const worker of this.#started) worker.shedPrefetched();
    });
    this.limits = new Limits(controls);
    this.tenants = new Tenants(controls);
    this.locks = new Locks(backend);
    this.inbox = new Inbox(backend);
    this.schedules = new Schedules(this.#runtime);
    this.pipelines = new Pipelines(this.#runtime, this.#producer);
    this.events = new Events(this.#runtime, this.#producer);
    this.#detach = synchronous("telemetry.attach", telemetry?.attach(this));
  }

  /** Creates or upgrades the queue's tables. Safe to call on every start, from every process. */
  async migrate(options: MigrateOptions = {}): Promise<void> {
    await this.backend.migrate(parse(migrateOptions, options));
  }

  /** Resolves once the job is committed or, with `tx`, written in that transaction. */
  enqueue<Payload, Result, Input>(
    job: JobDefinition<Payload, Result, Input>,
    ...[payload, options]: PayloadAnd<NoInfer<Input>, EnqueueOptions>
  ): Promise<EnqueueResult> {
    return this.#producer.enqueue(job, payload, options);
  }

  /** For a synchronous transaction on SQLite, such as better-sqlite3's `db.transaction()`: it throws in time to roll that back. */
  enqueueSync<Payload, Result, Input>(
    job: JobDefinition<Payload, Result, Input>,
    ...[payload, options]: PayloadAnd<NoInfer<Input>, EnqueueOptions>
  ): EnqueueResult {
    return this.#producer.enqueueSync(job, payload, options);
  }

  /** Stores all the jobs or none. Results and ids are in input order. */
  enqueueMany<const Jobs extends readonly AnyJob[]>(
    jobs: { readonly [I in keyof Jobs]: { job: Jobs[I]; payload?: unknown } & NoInfer<EnqueueItem<Jobs[I]>> },
    options?: TransactionOption,
  ): Promise<EnqueueResult[]> {
    return this.#producer.enqueueMany(jobs, options);
  }

  /** Resolves once the worker is registered and taking jobs. */
  async startWorker(options: WorkerOptions): Promise<Worker> {
    if (this.#closing) throw new StrandworkError("closed", "The client is closed");
    const worker: Worker = new Worker(this, this.#runtime, options, () => {
      this.#started.delete(worker);
      this.#console.flush();
    });
    defuse(this.#telemetry?.watch?.(worker));
    this.#started.add(worker);
    try {
      await worker.start();
    } catch (error) {
      this.#started.delete(worker);
      throw error;
    }
    return worker;
  }

  /** For a cron job or a function: starts a worker, runs what can run within the time `for`, and stops it. */
  async drain(options: WorkerOptions & DrainOptions): Promise<DrainResult> {
    const { for: time, grace, ...workerOptions } = { ...options };
    const budget = budgetOf({ for: time, grace });
    const starting = this.startWorker(workerOptions);
    const draining = defuse(starting.then((worker) => worker.drainWithin(budget)));
    // A worker that is up only after its time stops at once.
    const inTime = await within(budget.lastStart + budget.grace - performance.now(), starting);
    return inTime ? draining : { completed: 0, failed: 0, idle: false };
  }

  /** What is stuck and why, with the causes that stop the most first. The dashboard and the command line show the same. */
  diagnose(): Promise<Problem[]> {
    return findProblems(this);
  }

  /** Stops this client's workers, finishes the enqueues in flight, and closes the connections that it opened. */
  close(): Promise<void> {
    this.#closing ??= (async () => {
      await Promise.all([...this.#started].map((worker) => worker.stop()));
      await this.#producer.close();
      defuse(this.#detach?.());
      await this.backend.close();
    })();
    return this.#closing;
  }
}

export const createClient = (options: ClientOptions) => new Client(options);
