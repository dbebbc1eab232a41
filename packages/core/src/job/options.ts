import { z } from "zod";
import type { OnConflict } from "../backend/job.js";
import { callback, count, type Duration, duration, durationFrom, instant, key, timerFrom } from "../support/input.js";

export interface ThrottleOptions {
  limit: number;
  per: Duration;
}

export interface ConcurrencyOptions<Key = string> {
  /** Shared by every job that names it, whatever the job's name. Default: the job's name. */
  key?: Key;
  /** At most this many run at once. */
  performLimit?: number;
  /** At most `limit` start in any window of `per`. */
  performThrottle?: ThrottleOptions;
  /** An enqueue is rejected while this many are waiting. */
  enqueueLimit?: number;
  /** An enqueue is rejected while this many are waiting or running. */
  totalLimit?: number;
  /** An enqueue is rejected once `limit` were enqueued in the last `per`. */
  enqueueThrottle?: ThrottleOptions;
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
  timeout?: Duration;
  /** How long to keep it and its result after it completes; `true` is until removed. Default: not kept. */
  keepCompleted?: Duration | boolean;
  /** How long to keep it after it fails or is cancelled. Default: until removed. */
  keepFailed?: Duration;
  /** Jobs of one strand run one at a time, in enqueue order. */
  strand?: Key;
  /** A key has at most one started and one queued job. */
  singleton?: Key;
  onConflict?: OnConflict;
  concurrency?: ConcurrencyOptions<Key>;
}

/** A key, or a function that computes it. The function returns `null` for a job that is to have no key. */
export type KeyOption<Payload> = string | ((payload: Payload) => string | null);

/** Picks a schema by the value's type, so that an error speaks of that form alone. */
const either = <A extends z.ZodType, B extends z.ZodType>(type: string, ifSo: A, otherwise: B) =>
  z.unknown().transform((value, context): z.output<A> | z.output<B> => {
    const result = (typeof value === type ? ifSo : otherwise).safeParse(value);
    for (const issue of result.error?.issues ?? []) context.addIssue({ ...issue });
    return result.data as z.output<A>;
  });

const throttle = z.strictObject({ limit: count, per: durationFrom(1) });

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

const optionsWith = <Key extends z.ZodType>(keyOption: Key) =>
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
      timeout: timerFrom(1),
      keepCompleted: either("boolean", z.boolean(), duration),
      keepFailed: duration,
      strand: keyOption,
      singleton: keyOption,
      onConflict: z.enum(["useEarliest", "overwrite", "replace", "patient", "loose"]),
      concurrency: z
        .strictObject({
          key: keyOption,
          performLimit: count,
          performThrottle: throttle,
          enqueueLimit: count,
          totalLimit: count,
          enqueueThrottle: throttle,
        })
        .partial(),
    })
    .partial();

export const jobOptions = optionsWith(key);
export const definitionOptions = optionsWith(either("function", callback<(payload: unknown) => unknown>(), key)).extend(
  {
    backoff: either("function", callback<(attempt: number, error: unknown) => Duration>(), backoff).optional(),
  },
);

export type ParsedOptions = z.output<typeof definitionOptions>;
