import { setTimeout as sleep } from "node:timers/promises";
import type { Client, DrainOptions, Worker, WorkerOptions } from "@strandwork/core";
import type { Application } from "../application.js";
import type { AddressOptions } from "../arguments.js";
import type { Context } from "../context.js";
import { Failure } from "../failure.js";
import { callOffGivingUp, giveUpAfter } from "../signals.js";
import { span } from "../terminal/text.js";
import { createLog, errorText, type Log, type LogOptions, logEvents } from "./log.js";

type Tuning = "concurrency" | "minPriority" | "maxPriority" | "forcedLatency" | "prefetch" | "lease" | "pollInterval";

export interface WorkOptions extends LogOptions, AddressOptions, Pick<WorkerOptions, Tuning> {
  config: string;
  queue?: string[];
  grace: number;
  once?: boolean;
  for?: number;
  drain?: { for?: number; grace?: number };
  processes?: number;
  maxJobs?: number;
  maxMemory?: number;
}

export const longestGrace = 20 * 86_400_000;
/** Longer than a supervisor waits before it kills a child. */
const patienceBeyondGrace = 15_000;
const patienceAtStart = 5000;

/** Remembers a request that comes before anything is listening, as a signal during start-up does. */
export class StopRequests {
  /** The shortest that was asked for. */
  grace: number | undefined;
  #listener: ((grace: number) => void) | undefined;

  get heard(): boolean {
    return this.#listener !== undefined;
  }

  request(grace: number) {
    if (grace >= (this.grace ?? Infinity)) return;
    this.grace = grace;
    // A process that has not started yet holds no job, so it has no use for the grace.
    giveUpAfter(this.heard ? grace + patienceBeyondGrace : patienceAtStart);
    this.#listener?.(grace);
  }

  listen(listener: (grace: number) => void) {
    this.#listener = listener;
    if (this.grace === undefined) return;
    callOffGivingUp();
    giveUpAfter(this.grace + patienceBeyondGrace);
    listener(this.grace);
  }
}

function workerOptions({ jobs, pipelines, schedules, worker }: Application, options: WorkOptions): WorkerOptions {
  const {
    queue: queues,
    concurrency,
    minPriority,
    maxPriority,
    forcedLatency,
    prefetch,
    lease,
    pollInterval,
  } = options;
  const tuning = { queues, concurrency, minPriority, maxPriority, forcedLatency, prefetch, lease, pollInterval };
  const given = Object.entries({ jobs, pipelines, schedules, ...tuning }).filter(([, value]) => value !== undefined);
  const merged: WorkerOptions = { ...worker, ...Object.fromEntries(given) };
  if (merged.jobs ?? merged.pipelines ?? merged.schedules) return merged;
  throw new Failure(`${options.config} exports no jobs, pipelines or schedules. Add: export const jobs = [myJob];`);
}

/** Gives nothing if it is asked to stop first. */
async function startOnceAvailable(client: Client, settings: WorkerOptions, stops: StopRequests, log: Log) {
  while (stops.grace === undefined) {
    try {
      return await client.startWorker(settings);
    } catch (error) {
      if (!["unavailable", "unknown_outcome"].includes(Object(error).code)) throw error;
      log("error", "Waiting for the database", { error: errorText(error) });
      await sleep(1000);
    }
  }
}

/** What is left of the time budget, which counts from the start of the process. */
function remainder({ for: budget, grace }: NonNullable<WorkOptions["drain"]>): DrainOptions {
  if (budget === undefined) return { grace };
  const left = Math.max(1, Math.floor(budget - performance.now()));
  return { for: left, grace: grace && Math.min(grace, left - 1) };
}

export async function runWorker(
  { client, application }: Context,
  options: WorkOptions,
  stops: StopRequests,
  onStart?: (worker: Worker, settings: WorkerOptions) => void,
): Promise<void> {
  const log = createLog(options);
  const settings = workerOptions(application, options);
  // Whoever probes a port takes an exit for a fault of this process, and an outage is none.
  const patient = options.port !== undefined && !options.drain;
  if (options.for !== undefined) giveUpAfter(Math.max(patienceAtStart, options.for - performance.now()));
  const worker = await (patient ? startOnceAvailable(client, settings, stops, log) : client.startWorker(settings));
  if (!worker) return;
  callOffGivingUp();
  logEvents(worker, log, options);
  onStart?.(worker, settings);
  const [jobs, pipelines, schedules] = [settings.jobs, settings.pipelines, settings.schedules].map(
    (all) => all?.length ?? 0,
  );
  log("info", "Worker started", { worker: worker.id, jobs, pipelines, schedules });
  const drained = options.drain && worker.drain(remainder(options.drain));
  const stopped = new Promise<void>((resolve, reject) => {
    // A handler can stop it too, by closing the client.
    worker.on("stopped", () => resolve());
    stops.listen((grace) => {
      if (grace < longestGrace) log("info", "Stopping", { grace: span(grace) });
      worker.stop({ grace }).then(resolve, reject);
    });
  });
  const [result] = await Promise.all([drained, stopped]);
  log("info", "Worker stopped", { ...result });
}
