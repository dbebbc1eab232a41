import { setTimeout as sleep } from "node:timers/promises";
import type { BatchObservableCallback, Meter, ObservableCallback } from "@opentelemetry/api";
import type { QueueStats } from "../admin/queues.js";
import type { Client } from "../client/client.js";
import { destination, system } from "./conventions.js";

const states = ["scheduled", "blocked", "ready", "running", "held"] as const;
/** In milliseconds: well within the time that an SDK gives a callback. */
const patience = 5000;

/** Returns a function that stops observing. */
export function observeQueues(client: Client, meter: Meter, max: number): () => void {
  const gauge = (name: string, unit: string, description: string) =>
    meter.createObservableGauge(name, { unit, description });
  const depth = gauge("strandwork.queue.depth", "{job}", "Unfinished jobs");
  const runnable = gauge("strandwork.queue.runnable", "{job}", "Jobs that need only a worker");
  const oldestWait = gauge("strandwork.queue.oldest_wait", "s", "How long the oldest runnable job has been due");
  const capped = gauge("strandwork.queue.capped", "1", "Whether the queue's figures may be higher than given");
  const failed = gauge("strandwork.jobs.failed", "{job}", "Jobs that failed for good and are still stored");
  const up = gauge("strandwork.database.up", "1", "Whether the other gauges could be read");
  // A queue that has drained drops out of the statistics, and its last depth would then stand for ever.
  const seen = new Set<string>();

  let reading: Promise<[QueueStats[], number]> | undefined;
  function read() {
    reading ??= Promise.all([client.queues.stats({ max }), client.jobs.count({ state: "failed" }, { max })]).finally(
      () => {
        reading = undefined;
      },
    );
    return reading;
  }

  // When a callback fails, the SDK reports its gauges' last values as if they were new. This one says so.
  const observeUp: ObservableCallback = async (result) => {
    const answered = await Promise.race([read().then(Boolean, () => false), sleep(patience, false, { ref: false })]);
    result.observe(Number(answered), system);
  };

  const observe: BatchObservableCallback = async (result) => {
    const [stats, failures] = await read();
    const queues = new Map(stats.map((queue) => [queue.name, queue]));
    for (const name of queues.keys()) seen.add(name);
    for (const name of seen) {
      const queue = queues.get(name);
      const labels = { ...system, [destination]: name };
      for (const state of states)
        result.observe(depth, queue?.[state] ?? 0, { ...labels, "strandwork.job.state": state });
      result.observe(runnable, queue?.runnable ?? 0, labels);
      result.observe(oldestWait, (queue?.oldestWait ?? 0) / 1000, labels);
      result.observe(capped, Number(queue?.capped ?? false), labels);
    }
    result.observe(failed, failures, system);
  };
  const gauges = [depth, runnable, oldestWait, capped, failed];
  meter.addBatchObservableCallback(observe, gauges);
  up.addCallback(observeUp);
  return () => {
    meter.removeBatchObservableCallback(observe, gauges);
    up.removeCallback(observeUp);
  };
}
