import { z } from "zod";
import type { OnConflict } from "../backend/job.js";
import { callback, count, type Duration, duration, durationFrom, instant, key, timerFrom } from "../support/input.js";

export interface ThrottleOptions {
  limit: number;
  per: Duration;
}

/** On a definition, where keys may be functions of the payload, so may this. `null` stands for none. */
export type OrComputed<Value, Key> =
  Value | (Key extends (payload: infer Payload) => unknown ? (payload: Payload) => Value | null : never);

export interface ConcurrencyOptions<Key = string> {
  /** Shared by every job that names it, whatever the job's name. Default: the job's name. */
  key?: Key;
  /** At most this many run at once. */
  performLimit?: OrComputed<number, Key>;
  /** At most `limit` start in any window of `per`. */
  performThrottle?: OrComputed<ThrottleOptions, Key>;
  /** An enqueue is rejected while this many are waiting. */
  enqueueLimit?: OrComputed<number, Key>;
  /** An enqueue is rejected while this many are waiting or running. */
  totalLimit?: OrComputed<number, Key>;
  /** An enqueue is rejected once `limit` were enqueued in the last `per`. */
  enqueueThrottle?: OrComputed<ThrottleOptions, Key>;
}

/** The second half lets a program read `concurrency.key` without first asking whether it has a list. */
export type ConcurrencyList<Key> = readonly ConcurrencyOptions<Key>[] & {
  [Name in keyof ConcurrencyOptions]?: undefined;
};

export interface FairnessOptions<Key = string> {
  /** Whose job this is. An enqueue may leave it to the definition. */
  key?: Key;
  /** Keys that have work get starts in proportion to their weights. Default 1. */
  weight?: OrComputed<number, Key>;
}

export interface IdempotencyOptions<Key = string> {
  /** An enqueue may leave it to the definition. */
  key?: Key;
  /** Jobs with the same scope share their keys, and so do pipelines. Default: the job's or the pipeline's name. */
  scope?: string;
  /** How long after the first enqueue of the key another is dropped. Default 24 hours. */
  for?: Duration;
}

/** A fixed wait, or `delay × factor^(attempt − 1)` plus up to `jitter` (a fraction) more, and at most `max`. */
export type Backoff = Duration | { delay: Duration; factor?: number; max?: Duration; jitter?: number };

export interface JobOptions<Key = string> {
  queue?: string;
  /** Lower numbers run first. Default 0. */
  priority?: number;
  tag?: string;
  runAt?: Date;
  delay?: Duration;
  expiresAt?: Date;
  /** Default 10. */
  maxAttempts?: number;
  /** Default: 5 + attempt⁴ seconds, with jitter. */
  backoff?: Backoff;
  /** How many times its worker may be lost while running it. Default 5. */
  maxCrashes?: number;
  /** How many times in a row a worker's stop, or a drain's end, may cut it short before it fails. Default 10. */
  maxInterruptions?: number;
  timeout?: Duration;
  /** How long to keep it and its result after it completes; `true` is until removed. Default: not kept. */
  keepCompleted?: Duration | boolean;
  /** How long to keep it after it fails or is cancelled. Default: until removed. */
  keepFailed?: Duration;
  /** Jobs of one strand run one at a time, in enqueue order. */
  strand?: Key;
  /** Jobs with one key never run together, and each name has at most one queued job for it. */
  singleton?: Key;
  /** What an enqueue does to that queued job. Default `"latest"`. */
  onConflict?: OnConflict;
  /** With a list of up to 8, the job takes all its keys together, and holds none while it waits. */
  concurrency?: ConcurrencyOptions<Key> | ConcurrencyList<Key>;
  /** Shares its queue's workers among keys, by turns. */
  fairness?: FairnessOptions<Key>;
  idempotency?: IdempotencyOptions<Key>;
}

/** A key, or a function that computes it. The function returns `null` for a job that is to have no key. */
export type KeyOption<Payload> = string | ((payload: Payload) => string | null);

/** Picks a schema by the value's type, so that an error speaks of that form alone. */
const either = <A extends z.ZodType, B extends z.ZodType>(type: string, ifSo: A, otherwise: B) =>
  z.unknown().transform((value, context): z.output<A> | z.output<B> => {
    const result = ((type === "array" ? Array.isArray(value) : typeof value === type) ? ifSo : otherwise).safeParse(
      value,
    );
    for (const issue of result.error?.issues ?? []) context.addIssue({ ...issue });
    return result.data as z.output<A>;
  });

const throttle = z.strictObject({ limit: count, per: durationFrom(1) });

export const limitSchemas = {
  performLimit: count,
  performThrottle: throttle,
  enqueueLimit: count,
  totalLimit: count,
  enqueueThrottle: throttle,
};

const weightRange = "must be a number from 0.001 to 1,000,000";
export const weight = z.number(weightRange).min(0.001, weightRange).max(1_000_000, weightRange);

const versionRange = "must be a whole number from 1 to 1,000,000";
export const version = z.int(versionRange).min(1, versionRange).max(1_000_000, versionRange);

const mostKeys = 8;

type Computed = (payload: unknown) => unknown;
type Computable = <Schema extends z.ZodType>(schema: Schema) => z.ZodType<z.output<Schema> | Computed>;

function concurrencyWith(computable: Computable) {
  const one = z
    .strictObject({
      key: computable(key),
      performLimit: computable(count),
      performThrottle: computable(throttle),
      enqueueLimit: computable(count),
      totalLimit: computable(count),
      enqueueThrottle: computable(throttle),
    })
    .partial();
  return either("array", z.array(one).max(mostKeys, `a job can have at most ${mostKeys} concurrency keys`), one);
}

const backoff = either(
  "object",
  z.strictObject({
    delay: duration,
    factor: z.number().min(1).default(2),
    max: duration.optional(),
    jitter: z.number().min(0).max(1).default(0.1),
  }),
  duration.transform((delay) => ({ delay, factor: 1, jitter: 0 })),
);

const optionsWith = (computable: Computable) =>
  z
    .strictObject({
      queue: key,
      priority: z.int32(),
      tag: key,
      runAt: instant,
      delay: duration,
      expiresAt: instant,
      maxAttempts: count,
      backoff,
      maxCrashes: count,
      maxInterruptions: count,
      timeout: timerFrom(1),
      keepCompleted: either("boolean", z.boolean(), duration),
      keepFailed: duration,
      strand: computable(key),
      singleton: computable(key),
      onConflict: z.enum(["latest", "useEarliest", "overwrite", "replace", "patient", "loose"]),
      concurrency: concurrencyWith(computable),
      fairness: z.strictObject({ key: computable(key), weight: computable(weight) }).partial(),
      idempotency: z.strictObject({ key: computable(key), scope: key, for: durationFrom(1) }).partial(),
    })
    .partial();

export const jobOptions = optionsWith((schema) => schema as never);
/** A row of the inbox comes with no definition, so it may say which one it is for. */
export const inboxOptions = jobOptions.extend({ version: version.optional() });
export const definitionOptions = optionsWith((schema) => either("function", callback<Computed>(), schema)).extend({
  backoff: either("function", callback<(attempt: number, error: unknown) => Duration>(), backoff).optional(),
});

export type ParsedOptions = z.output<typeof definitionOptions>;
