import type { StandardSchemaV1 } from "@standard-schema/spec";
import { z } from "zod";
import { ValidationError } from "../errors.js";
import { reservedPrefix } from "../policy/defaults.js";
import { callback, count, type Duration, key, parse } from "../support/input.js";
import type { BatchItem, JobContext, JobSummary, RunContext } from "./context.js";
import { type IsolateOptions, isolateOptions } from "./isolate.js";
import { concurrencyEntries, hasComputedKey, refuseRepeats } from "./keys.js";
import {
  type Backoff,
  definitionOptions,
  type JobOptions,
  type KeyOption,
  type ParsedOptions,
  version,
} from "./options.js";
import { buildJob } from "./prepare.js";
import { guardOf } from "./unguarded.js";

export type Handler<Payload, Result> = (payload: Payload, context: JobContext) => Result | Promise<Result>;
export type BatchHandler<Payload> = (items: BatchItem<Payload>[], context: RunContext) => unknown;
export type FailureHook<Payload> = (error: unknown, job: JobSummary & { payload: Payload }) => unknown;

/** The payload of a `deadLetter` job. `id`, `name` and `payload` are those of the job that failed. */
export interface DeadLetter<Payload = unknown> {
  id: string;
  name: string;
  /** Its version, if that is above 1. */
  version?: number;
  payload: Payload;
  error: {
    name: string;
    message: string;
    code?: string;
    stack?: string;
    fields?: Record<string, unknown>;
    permanent?: true;
    step?: string;
  };
}

export interface BatchOptions {
  /** The most payloads in one call. */
  size: number;
  /** Only one batch of this job runs at a time, across all workers. */
  exclusive?: boolean;
  /** Batches that one worker runs at once, apart from its own `concurrency`. Default 1. */
  concurrency?: number;
}

export interface JobSpec<Payload, Result, Input> extends Omit<JobOptions<KeyOption<Payload>>, "backoff"> {
  name: string;
  /** From 1 to 1,000,000. Each job stores it, and is run only by a definition of that version. Default 1. */
  version?: number;
  /** Any Standard Schema. It checks the payload at enqueue, and again before each run. */
  schema?: StandardSchemaV1<Input, Payload>;
  backoff?: Backoff | ((attempt: number, error: unknown) => Duration);
  run?: Handler<Payload, Result>;
  /** In place of `run`: a module whose handler runs in a thread or process, where it may compute and can be ended. */
  isolate?: IsolateOptions;
  batch?: BatchOptions;
  runBatch?: BatchHandler<Payload>;
  /** Called once a failed attempt is stored, the last one included. */
  onFailure?: FailureHook<Payload>;
  /** Called once the job has failed for good, and again if the worker dies before it has returned. */
  onPermanentFailure?: FailureHook<Payload>;
  /** A job that is enqueued, with a `DeadLetter`, in the commit that fails this one for good. Its workers serve that too. */
  deadLetter?: AnyJob;
}

declare const types: unique symbol;

export interface JobDefinition<Payload = unknown, Result = unknown, Input = Payload> {
  readonly name: string;
  readonly version: number;
  /** The same job with a handler, for the process that runs it. It takes the place of `isolate`. */
  withHandler<NewResult>(run: Handler<Payload, NewResult>): JobDefinition<Payload, NewResult, Input>;
  withBatchHandler(runBatch: BatchHandler<Payload>): JobDefinition<Payload, Result, Input>;
  readonly [types]?: (input: Input) => Result;
}

// biome-ignore lint/suspicious/noExplicitAny: payload types are invariant, so nothing narrower admits every job
export type AnyJob = JobDefinition<any, any, any>;

export const jobName = key.refine(
  (name) => !name.startsWith(reservedPrefix),
  `must not start with "${reservedPrefix}"`,
);

const hook = callback<FailureHook<unknown>>().optional();

/** As `JobSettings.deadLetter`. Any process may have to enqueue it, and so it can need nothing of its definition. */
function deadLetterText(spec: ParsedJob): string {
  const guard = guardOf(spec);
  if (guard) throw new ValidationError("deadLetter", `cannot have ${guard}, which could keep it from being enqueued`);
  if (hasComputedKey(spec)) throw new ValidationError("deadLetter", "cannot have a key computed from its payload");
  return JSON.stringify(buildJob(spec, {}, "", undefined));
}

const jobSpec = definitionOptions.extend({
  name: jobName,
  version: version.optional(),
  schema: z
    .custom<StandardSchemaV1>(
      (value) => typeof (value as StandardSchemaV1 | null)?.["~standard"]?.validate === "function",
      "expected a Standard Schema, such as one of zod's",
    )
    .optional(),
  run: callback<Handler<unknown, unknown>>().optional(),
  isolate: isolateOptions.optional(),
  batch: z
    .strictObject({ size: count.max(10_000), exclusive: z.boolean().default(false), concurrency: count.default(1) })
    .optional(),
  runBatch: callback<BatchHandler<unknown>>().optional(),
  onFailure: hook,
  onPermanentFailure: hook,
  deadLetter: z.unknown().optional(),
});

export type ParsedJob = Omit<z.output<typeof jobSpec>, "deadLetter"> &
  ParsedOptions & { deadLetter?: string; deadLetterJob?: ParsedJob };

// Registered by name, so that a definition made by one copy of this package works with another copy's client.
const specKey = Symbol.for("strandwork.job");

export function specOf(job: unknown, field = "job"): ParsedJob {
  const spec = (job as { [specKey]?: ParsedJob } | null)?.[specKey];
  if (!spec) throw new ValidationError(field, "expected a job made by defineJob");
  return spec;
}

function definitionOf(spec: ParsedJob): AnyJob {
  if (spec.runBatch && !spec.batch) throw new ValidationError("batch", "runBatch needs batch: { size }");
  if (spec.run && spec.batch) throw new ValidationError("run", "a job with batch takes runBatch in its place");
  if (spec.isolate && spec.run) throw new ValidationError("isolate", "cannot go with run: its module has the handler");
  if (spec.isolate && spec.batch) throw new ValidationError("isolate", "cannot go with batch");
  if (spec.runAt !== undefined && spec.delay !== undefined) throw new ValidationError("delay", "cannot go with runAt");
  refuseRepeats(concurrencyEntries(spec).map(({ key = spec.name }) => (typeof key === "string" ? key : undefined)));
  const definition: AnyJob = {
    name: spec.name,
    version: spec.version ?? 1,
    withHandler: (run) =>
      definitionOf({ ...spec, isolate: undefined, ...parse(jobSpec.pick({ run: true }).required(), { run }) }),
    withBatchHandler: (runBatch) =>
      definitionOf({ ...spec, ...parse(jobSpec.pick({ runBatch: true }).required(), { runBatch }) }),
  };
  return Object.freeze(Object.assign(definition, { [specKey]: spec }));
}

export function defineJob<Payload = unknown, Result = unknown, Input = Payload>(
  spec: JobSpec<Payload, Result, Input>,
): JobDefinition<Payload, Result, Input> {
  const { deadLetter, ...parsed } = parse(jobSpec, spec);
  if (deadLetter === undefined) return definitionOf(parsed);
  const deadLetterJob = specOf(deadLetter, "deadLetter");
  return definitionOf({ ...parsed, deadLetter: deadLetterText(deadLetterJob), deadLetterJob });
}
