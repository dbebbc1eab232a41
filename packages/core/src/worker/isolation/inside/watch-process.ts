import { Worker } from "node:worker_threads";
import type { ProcessLimits } from "../messages.js";
import { withItsPrograms } from "../process-group.js";

/** It is run from its source, and so may use nothing else in this file. */
async function watch({ parent, target, megabytes = Infinity }: ProcessLimits & { target: number }) {
  const { writeSync } = await import("node:fs");
  /** Megabytes that a process has beyond `maxMemory`, for Node itself and V8's young generation. */
  const overhead = 128;
  const die = () => process.kill(target, "SIGKILL");
  setInterval(() => {
    if (process.ppid !== parent) die();
    // V8's own limit does not count buffers, or the memory of native code.
    if (process.memoryUsage.rss() <= (megabytes + overhead) * 2 ** 20) return;
    try {
      writeSync(2, `strandwork: An isolated handler has outgrown its maxMemory of ${megabytes}MB\n`);
    } finally {
      die();
    }
  }, 50);
}

/** In a thread of its own, because a handler that computes lets no timer or listener of the main one run. */
export function watchProcess(): void {
  // Service managers signal every process at once, and it is the worker that decides when a job stops.
  for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => {});
  const limits: ProcessLimits = JSON.parse(process.argv[2] as string);
  const target = withItsPrograms(process.pid);
  // Not from a file: it goes without the application's loaders, and under Yarn only those can read our files.
  const source = `(${watch})(${JSON.stringify({ ...limits, target })})`;
  new Worker(source, { eval: true, execArgv: [], env: {} }).unref();
  // Its worker may be dead, and nothing may be left to keep this process until the watch has seen that.
  process.on("exit", () => process.ppid !== limits.parent && process.kill(target, "SIGKILL"));
}
