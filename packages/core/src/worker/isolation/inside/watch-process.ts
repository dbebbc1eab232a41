import { writeSync } from "node:fs";
import { isMainThread, Worker, workerData } from "node:worker_threads";
import type { ProcessLimits } from "../messages.js";

/** Megabytes that a process has beyond `maxMemory`, for Node itself and V8's young generation. */
const overhead = 128;

/** In a thread of its own, because a handler that computes lets no timer or listener of the main one run. */
export function watchProcess(): void {
  // Terminals and service managers signal every process at once, and it is the worker that decides when a job stops.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  const watching: ProcessLimits = JSON.parse(process.argv[2] as string);
  new Worker(new URL(import.meta.url), { workerData: { watching }, execArgv: [], env: {} }).unref();
}

function watch({ parent, megabytes = Infinity }: ProcessLimits) {
  const die = () => process.kill(process.pid, "SIGKILL");
  if (process.ppid !== parent) die();
  // V8's own limit does not count buffers, or the memory of native code.
  if (process.memoryUsage.rss() <= (megabytes + overhead) * 2 ** 20) return;
  try {
    writeSync(2, `strandwork: An isolated handler has outgrown its maxMemory of ${megabytes}MB\n`);
  } finally {
    die();
  }
}

if (!isMainThread && workerData?.watching) setInterval(watch, 50, workerData.watching);
