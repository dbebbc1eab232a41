import { getHeapStatistics } from "node:v8";
import { z } from "zod";
import { ValidationError } from "../errors.js";
import type { Middleware } from "../job/context.js";
import { type AnyJob, specOf } from "../job/define.js";
import { planOf } from "../pipelines/define.js";
import type { AnyPipeline } from "../pipelines/types.js";
import { shapeName } from "../policy/cursor.js";
import { nameAndVersion, routeOf, versionsAmong } from "../policy/versions.js";
import type { ScheduleOptions } from "../schedules/schedules.js";
import { callback, count, type Duration, duration, key, parse, timerFrom } from "../support/input.js";
import { hasHandler, servedJobs } from "./served-jobs.js";

export interface WorkerOptions {
  /** May hold several versions of one name. */
  jobs?: readonly AnyJob[];
  /** May hold several definitions of one name, so that pipelines under way finish as they began. */
  pipelines?: readonly AnyPipeline[];
  /** Each is set before the worker starts. */
  schedules?: readonly ScheduleOptions[];
  /** Default: those that its jobs are defined with. */
  queues?: readonly string[];
  /** How many handlers run at once. Default 10. */
  concurrency?: number;
  minPriority?: number;
  maxPriority?: number;
  /** Leaves alone the jobs that became due more recently than this, so that a spare host takes only the overflow. */
  forcedLatency?: Duration;
  /** The most jobs to claim beyond the free slots. Default: as many as will start within about 50 ms. */
  prefetch?: number;
  /** It claims no more while the payloads of its jobs have this many bytes. Default: a sixteenth of V8's heap limit. */
  maxHeldBytes?: number;
  /** How long after its last heartbeat its jobs go to other workers. Default 30 s. */
  lease?: Duration;
  /** How often to look for work that no hint announced. Default 500 ms. */
  pollInterval?: Duration;
  /** How long an aborted handler keeps its slot and its transaction before it is abandoned. Default 5 s. */
  abortGrace?: Duration;
  /** How long after its abort an abandoned handler's job gives up its keys. Default: not while the handler runs. */
  releaseKeysAfter?: Duration;
  /** The first is outermost. */
  middleware?: readonly Middleware[];
}

const workerOptions = z.strictObject({
  jobs: z.array(z.unknown()).default([]),
  pipelines: z.array(z.unknown()).default([]),
  schedules: z.array(z.custom<ScheduleOptions>()).default([]),
  queues: z.array(key).min(1).optional(),
  concurrency: count.default(10),
  minPriority: z.int32().optional(),
  maxPriority: z.int32().optional(),
  forcedLatency: duration.optional(),
  prefetch: z.int().min(0).max(10_000).optional(),
  // A payload is held as text, and also as objects, which can take several times as much.
  maxHeldBytes: z
    .int()
    .min(1)
    .default(() => Math.floor(getHeapStatistics().heap_size_limit / 16)),
  lease: timerFrom(100).default(30_000),
  pollInterval: timerFrom(1).default(500),
  abortGrace: timerFrom(0).default(5000),
  releaseKeysAfter: timerFrom(0).optional(),
  middleware: z.array(callback<Middleware>()).default([]),
});

const mostIsolated = 1000;

export type WorkerConfig = ReturnType<typeof workerConfig>;

export function workerConfig(given: WorkerOptions) {
  const options = parse(workerOptions, given);
  const listed = options.jobs.map((job, i) => specOf(job, `jobs[${i}]`));
  const plans = options.pipelines.map((pipeline, i) => planOf(pipeline, `pipelines[${i}]`));
  const steps = plans.flatMap((plan) => plan.nodes.flatMap((node) => node.jobs));
  for (const [field, specs] of Object.entries({ jobs: listed, pipelines: steps })) {
    const idle = specs.find((spec) => !hasHandler(spec));
    if (idle) throw new ValidationError(field, `${nameAndVersion(idle)} has no handler; add one with withHandler`);
  }
  const byRoute = new Map(listed.map((spec) => [routeOf(spec), spec]));
  const twice = listed.find((spec) => byRoute.get(routeOf(spec)) !== spec);
  if (twice) throw new ValidationError("jobs", `two different jobs are named ${nameAndVersion(twice)}`);
  if (!listed.length && !plans.length && !options.schedules.length) {
    throw new ValidationError("jobs", "a worker needs at least one job, pipeline or schedule");
  }
  if ((options.minPriority ?? -Infinity) > (options.maxPriority ?? Infinity)) {
    throw new ValidationError("minPriority", "is above maxPriority");
  }
  const { jobs, queues: ownQueues } = servedJobs(listed, plans, steps);
  const queues = [...new Set(options.queues ?? ownQueues)];
  const routes = plans.flatMap((plan) => [plan.route, shapeName(plan.name, plan.shape)]);
  const names = [...new Set([...jobs.map(routeOf), ...routes])];
  const isolated = [...jobs, ...steps].flatMap(({ name, isolate }) => (isolate ? [{ name, isolate }] : []));
  if (isolated.length && options.concurrency > mostIsolated) {
    throw new ValidationError("concurrency", `must be at most ${mostIsolated} with isolated jobs: each takes a thread`);
  }
  return { ...options, jobs, steps, plans, queues, names, versions: versionsAmong(jobs), isolated };
}
