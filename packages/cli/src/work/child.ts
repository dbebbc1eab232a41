import type { Worker, WorkerOptions } from "@strandwork/core";
import { duration } from "../arguments.js";
import { withContext } from "../context.js";
import { runToExit } from "../exit.js";
import { type WorkerStatus, watchStatus } from "../monitor/worker-status.js";
import { onStopSignal } from "../signals.js";
import { reportInterval } from "./children-status.js";
import { createLog } from "./log.js";
import { longestGrace, runWorker, StopRequests, type WorkOptions } from "./run.js";

// The entry point of a supervisor's child process.

/** The options come as a message, since arguments would show a password in the list of processes. */
export type Order = { options?: WorkOptions; stop?: number };
export type Report = {
  listening?: true;
  workerId?: string;
  stopped?: true;
  health?: { status: WorkerStatus; lease: number };
};

// The callback takes the error of a supervisor that is gone, which "disconnect" deals with.
const tell = (report: Report) => process.send?.(report, () => {});

function reportStatus(worker: Worker, { lease = "30s" }: WorkerOptions) {
  const status = watchStatus(worker);
  const report = () =>
    tell({ health: { status: status(), lease: typeof lease === "string" ? duration(lease) : lease } });
  report();
  setInterval(report, reportInterval);
  worker.on("stopped", report);
}

function recycleWhenDue(worker: Worker, options: WorkOptions, stops: StopRequests) {
  const { maxJobs = Infinity, maxMemory } = options;
  let started = 0;
  const recycle = (details: Record<string, number | string>) => {
    if (stops.grace !== undefined) return;
    createLog(options)("info", "Recycling this process", details);
    // With the usual grace, a job that takes longer than it could be aborted on every run.
    stops.request(longestGrace);
  };
  // Nothing else can end that handler, and so free its job's keys.
  worker.on("abandoned", ({ job }) => recycle({ abandoned: job.id }));
  worker.on("started", () => ++started >= maxJobs && recycle({ jobs: started }));
  if (maxMemory === undefined) return;
  setInterval(() => {
    const bytes = process.memoryUsage.rss();
    // A process that is too large before its first job would be no smaller for being replaced.
    if (started && bytes > maxMemory) recycle({ megabytes: Math.round(bytes / 2 ** 20) });
  }, 250);
}

await runToExit(async () => {
  const stops = new StopRequests();
  const options = await new Promise<WorkOptions>((resolve) => {
    process.on("message", ({ options, stop }: Order) => {
      if (options) resolve(options);
      if (stop !== undefined) stops.request(stop);
    });
    tell({ listening: true });
  });
  // Terminals and service managers signal every process at once, so only the supervisor counts a second signal.
  onStopSignal(() => stops.request(options.grace));
  process.on("disconnect", () => stops.request(options.grace));
  await withContext(options, (context) =>
    runWorker(context, options, stops, (worker, settings) => {
      tell({ workerId: worker.id });
      worker.on("stopped", () => tell({ stopped: true }));
      if (options.port !== undefined) reportStatus(worker, settings);
      recycleWhenDue(worker, options, stops);
    }),
  );
});
