import type { Worker } from "@strandwork/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import { addressOf, count, duration, integerFrom, priority, repeated, size, withAddress } from "../arguments.js";
import { type GlobalOptions, withContext } from "../context.js";
import { Failure } from "../failure.js";
import { serveMonitor } from "../monitor/server.js";
import { type Fleet, starting, watchStatus } from "../monitor/worker-status.js";
import { onStopSignal } from "../signals.js";
import { createLog, logLevels } from "../work/log.js";
import { longestGrace, runWorker, StopRequests, type WorkOptions } from "../work/run.js";
import { Supervisor } from "../work/supervisor.js";

function grace(text: string): number {
  const ms = duration(text);
  if (ms > longestGrace) throw new InvalidArgumentError("It must be at most 20d.");
  return ms;
}

/** Nothing else can end that handler, and so free its job's keys. With no supervisor, the host must start another process. */
function endOnceAbandoned(worker: Worker, options: WorkOptions, stops: StopRequests) {
  worker.on("abandoned", () => {
    if (stops.grace !== undefined) return;
    createLog(options)("error", "Ending this process. With --processes 1, the command would replace it by itself");
    process.exitCode = 1;
    stops.request(longestGrace);
  });
}

function work(config: string, _: unknown, command: Command): Promise<void> {
  const options = { ...command.optsWithGlobals<GlobalOptions & WorkOptions>(), config };
  const stops = new StopRequests();
  const address = addressOf(options);
  if (options.for !== undefined && !options.once) throw new Failure("--for needs --once");
  // The default grace is for a signal. Within a time budget, the drain has a default of its own.
  const drain = {
    for: options.for,
    grace: command.getOptionValueSource("grace") === "cli" ? options.grace : undefined,
  };
  if (drain.for !== undefined && drain.for <= (drain.grace ?? 0))
    throw new Failure("--for must be longer than --grace");
  return withContext(options, async (context) => {
    onStopSignal((again) => {
      // Still waiting for the database, so it holds no job.
      if (again && !stops.heard) process.exit(1);
      stops.request(again ? 0 : options.grace);
    });
    const serve = async (fleet: () => Fleet) =>
      address &&
      createLog(options)("info", "Serving health and metrics", {
        url: await serveMonitor(context.client, address, fleet),
      });
    if ((options.processes ?? options.maxJobs ?? options.maxMemory) !== undefined) {
      const supervisor = new Supervisor(context.client, options, stops);
      await serve(() => supervisor.status.fleet());
      return supervisor.run();
    }
    let status = () => starting;
    await serve(() => ({ workers: [status()], earlierRuns: [] }));
    await runWorker(context, { ...options, drain: options.once ? drain : undefined }, stops, (worker) => {
      if (address) status = watchStatus(worker);
      if (options.once) worker.on("abandoned", () => (process.exitCode = 1));
      else endOnceAbandoned(worker, options, stops);
    });
  });
}

export function addWork(program: Command) {
  const command = program
    .command("work")
    .description("run a module's jobs, pipelines and schedules")
    .argument("<module>", "exports jobs, pipelines or schedules, and optionally client and worker")
    .option("--queue <queue>", "take only from this queue; may be repeated (default: those of the jobs)", repeated)
    .option("--concurrency <n>", "handlers that run at once in each process (default: 10)", count)
    .option("--min-priority <n>", "take no job with a lower number", priority)
    .option("--max-priority <n>", "take no job with a higher number", priority)
    .option("--forced-latency <duration>", "take only jobs that have been due this long", duration)
    .option("--prefetch <n>", "jobs to claim beyond the free slots (default: adapts)", integerFrom(0))
    .option("--lease <duration>", "how long a silent worker keeps its jobs (default: 30s)", duration)
    .option("--poll-interval <duration>", "how often to look for work (default: 500ms)", duration)
    .addOption(
      new Option("--grace <duration>", "how long running jobs get after a signal")
        .argParser(grace)
        .default(30_000, "30s"),
    )
    .addOption(new Option("--log-level <level>", "debug logs every job").choices(logLevels).default("info"))
    .addOption(new Option("--once", "run what can run, then stop").conflicts(["processes", "maxJobs", "maxMemory"]))
    .option("--for <duration>", "with --once: stop within this time, the grace included", grace);
  withAddress(command, "serve /livez, /readyz and /metrics")
    .optionsGroup("Supervisor options:")
    .option("--processes <n>", "run this many child processes, and restart those that die", integerFrom(1, 256))
    .option("--max-jobs <n>", "replace a child once it has started this many jobs", count)
    .option("--max-memory <size>", "replace a child once it is larger than this, such as 512MB", size)
    .action(work);
}
