import { type Command, InvalidArgumentError, Option } from "commander";
import { count, duration, integerFrom, priority, repeated, size } from "../arguments.js";
import { type GlobalOptions, withContext } from "../context.js";
import { onStopSignal } from "../signals.js";
import { logLevels } from "../work/log.js";
import { longestGrace, runWorker, StopRequests, type WorkOptions } from "../work/run.js";
import { Supervisor } from "../work/supervisor.js";

function grace(text: string): number {
  const ms = duration(text);
  if (ms > longestGrace) throw new InvalidArgumentError("It must be at most 20d.");
  return ms;
}

function work(config: string, _: unknown, command: Command): Promise<void> {
  const options = { ...command.optsWithGlobals<GlobalOptions & WorkOptions>(), config };
  const stops = new StopRequests();
  return withContext(options, (context) => {
    onStopSignal((again) => {
      // Still waiting for the database, so it holds no job.
      if (again && !stops.heard) process.exit(1);
      stops.request(again ? 0 : options.grace);
    });
    if ((options.processes ?? options.maxJobs ?? options.maxMemory) === undefined)
      return runWorker(context, options, stops);
    return new Supervisor(context.client, options, stops).run();
  });
}

export function addWork(program: Command) {
  program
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
    .optionsGroup("Supervisor options:")
    .option("--processes <n>", "run this many child processes, and restart those that die", integerFrom(1, 256))
    .option("--max-jobs <n>", "replace a child once it has started this many jobs", count)
    .option("--max-memory <size>", "replace a child once it is larger than this, such as 512MB", size)
    .action(work);
}
