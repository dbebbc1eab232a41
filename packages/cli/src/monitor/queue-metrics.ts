import { setTimeout as sleep } from "node:timers/promises";
import type { Client, QueueStats } from "@strandwork/core";
import { gauge, type Metric } from "./prometheus.js";

const states = ["scheduled", "blocked", "ready", "running", "held"] as const;
/** Where each count stops, which bounds the cost of a scrape. */
const max = 100_000;
/** In milliseconds: half of the time that Prometheus gives a scrape by default. */
const patience = 5000;

/** The figures that come from the database. They are the same in every process. */
export class QueueMetrics {
  /** A queue that has drained drops out of the statistics, and an autoscaler needs its zero. */
  readonly #seen = new Set(["default"]);
  #reading: Promise<Metric[] | undefined> | undefined;

  constructor(private readonly client: Client) {}

  async read(): Promise<Metric[]> {
    const { backend, inbox, queues, workers } = this.client;
    const [stats, running, rows = [], { now, admitAt, scheduleAt }] = await Promise.all([
      queues.stats({ max }),
      workers.list(),
      inbox.stats({ max }),
      backend.peek(),
    ]);
    const byName = new Map(stats.map((queue) => [queue.name, queue]));
    for (const name of [...byName.keys(), ...running.flatMap((worker) => worker.queues)]) this.#seen.add(name);
    const each = (value: (queue: Partial<QueueStats>) => number | undefined, labels = {}): Metric["samples"] =>
      [...this.#seen].map((queue) => [{ queue, ...labels }, value(byName.get(queue) ?? {}) ?? 0]);
    return [
      gauge(
        "queue_runnable",
        "Jobs that need only a worker",
        each((queue) => queue.runnable),
      ),
      gauge(
        "queue_depth",
        "Unfinished jobs",
        states.flatMap((state) => each((queue) => queue[state], { state })),
      ),
      gauge(
        "queue_oldest_wait_seconds",
        "How long the oldest runnable job has been due",
        each(({ oldestWait = 0 }) => oldestWait / 1000),
      ),
      gauge(
        "queue_capped",
        "Whether the queue's figures may be higher than given",
        each(({ capped = false }) => Number(capped)),
      ),
      gauge(
        "inbox_rows",
        "Rows of the inbox that have yet to become jobs",
        rows.reduce((sum, { count }) => sum + count, 0),
      ),
      gauge(
        "upkeep_due",
        "Whether a worker is needed to fire a schedule, or to move jobs and pipelines on",
        Number([admitAt, scheduleAt].some((at) => at !== null && at <= now)),
      ),
      gauge("workers", "Live workers on all hosts", running.filter((worker) => worker.alive).length),
    ];
  }

  /** Scrapes share one read. In an outage it leaves the figures out, since a zero would scale the workers down. */
  async scrape(): Promise<Metric[]> {
    this.#reading ??= this.read()
      .catch(() => undefined)
      .finally(() => {
        this.#reading = undefined;
      });
    const metrics = await Promise.race([this.#reading, sleep(patience, undefined, { ref: false })]);
    return [
      gauge("database_up", "Whether the database answered this scrape", Number(Boolean(metrics))),
      ...(metrics ?? []),
    ];
  }
}
