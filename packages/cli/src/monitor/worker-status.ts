import type { JobSummary, Worker, WorkerHealth } from "@strandwork/core";
import { gauge, type Metric } from "./prometheus.js";

interface Runs {
  labels: { queue: string; name: string; outcome: string };
  count: number;
  seconds: number;
}

/** What one worker's process says of itself. Plain data, so that a child can send it to its supervisor. */
export interface WorkerStatus extends Omit<WorkerHealth, "state"> {
  /** `blocked`: its process has stopped reporting. */
  state: WorkerHealth["state"] | "starting" | "blocked";
  runs: Runs[];
}

export const starting: WorkerStatus = {
  state: "starting",
  live: true,
  ready: false,
  running: 0,
  concurrency: 0,
  runs: [],
};

const outcomes = [
  "completed",
  "retrying",
  "failed",
  "crashed",
  "snoozed",
  "suspended",
  "misfit",
  "continued",
  "unwinding",
  "cancelled",
  "released",
  "lost",
] as const;

/** Runs that have ended, by queue, name and outcome. */
export class Tally {
  readonly #runs = new Map<string, Runs>();

  add(more: Runs[]): this {
    for (const { labels, count, seconds } of more) {
      const key = `${labels.outcome}\0${labels.queue}\0${labels.name}`;
      const runs = this.#runs.get(key) ?? { labels, count: 0, seconds: 0 };
      runs.count += count;
      runs.seconds += seconds;
      this.#runs.set(key, runs);
    }
    return this;
  }

  list(): Runs[] {
    return [...this.#runs.values()];
  }
}

/** Counts from now on, and gives a function that reads the status. */
export function watchStatus(worker: Worker): () => WorkerStatus {
  const tally = new Tally();
  for (const outcome of outcomes) {
    worker.on(outcome, ({ job: { queue, name }, duration = 0 }: { job: JobSummary; duration?: number }) =>
      tally.add([{ labels: { queue, name, outcome }, count: 1, seconds: duration / 1000 }]),
    );
  }
  return () => ({ ...worker.health(), runs: tally.list() });
}

/** The workers of one command. */
export interface Fleet {
  workers: WorkerStatus[];
  /** Of processes that have ended. Without them, a counter would fall whenever a child is replaced. */
  earlierRuns: Runs[];
}

export function workerMetrics({ workers, earlierRuns }: Fleet): Metric[] {
  const sum = (value: (worker: WorkerStatus) => number) => workers.reduce((total, one) => total + value(one), 0);
  const runs = new Tally().add([...earlierRuns, ...workers.flatMap((worker) => worker.runs)]).list();
  const counter = (name: string, help: string, field: "count" | "seconds"): Metric => ({
    name,
    type: "counter",
    help,
    samples: runs.map((one) => [one.labels, one[field]]),
  });
  return [
    gauge(
      "worker_ready",
      "This command's processes that are taking jobs",
      sum(({ ready }) => Number(ready)),
    ),
    gauge(
      "worker_running",
      "Handlers that are running in them",
      sum(({ running }) => running),
    ),
    gauge(
      "worker_slots",
      "Handlers that may run in them at once",
      sum(({ concurrency }) => concurrency),
    ),
    counter("runs_total", "Runs that have ended in them", "count"),
    counter("run_seconds_total", "How long those runs took", "seconds"),
  ];
}
