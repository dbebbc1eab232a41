import type { Worker, WorkerOptions } from "@strandwork/core";
import type { Application } from "../application.js";
import type { Context } from "../context.js";
import { Failure } from "../failure.js";
import { callOffGivingUp, giveUpAfter } from "../signals.js";
import { span } from "../terminal/text.js";
import { createLog, type LogOptions, logEvents } from "./log.js";

type Tuning = "concurrency" | "minPriority" | "maxPriority" | "forcedLatency" | "prefetch" | "lease" | "pollInterval";

export interface WorkOptions extends LogOptions, Pick<WorkerOptions, Tuning> {
  config: string;
  queue?: string[];
  grace: number;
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

export async function runWorker(
  { client, application }: Context,
  options: WorkOptions,
  stops: StopRequests,
  onStart?: (worker: Worker) => void,
): Promise<void> {
  const log = createLog(options);
  const settings = workerOptions(application, options);
  const worker = await client.startWorker(settings);
  logEvents(worker, log, options);
  onStart?.(worker);
  const [jobs, pipelines, schedules] = [settings.jobs, settings.pipelines, settings.schedules].map(
    (all) => all?.length ?? 0,
  );
  log("info", "Worker started", { worker: worker.id, jobs, pipelines, schedules });
  await new Promise<void>((resolve, reject) => {
    // A handler can stop it too, by closing the client.
    worker.on("stopped", () => resolve());
    stops.listen((grace) => {
      if (grace < longestGrace) log("info", "Stopping", { grace: span(grace) });
      worker.stop({ grace }).then(resolve, reject);
    });
  });
  log("info", "Worker stopped");
}
