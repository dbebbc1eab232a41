import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { StrandworkError } from "../errors.js";
import { type Duration, duration } from "./input.js";

/** Waits for `promise` for at most `ms`, and says whether it settled. Leaves no timer behind. */
export async function within(ms: number, promise: Promise<unknown>): Promise<boolean> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<false>((resolve) => {
    timer = setTimeout(resolve, Math.min(ms, 2 ** 31 - 1), false);
  });
  return Promise.race([promise.then(() => true), late]).finally(() => clearTimeout(timer));
}

export interface WaitOptions {
  /** Default: no limit. */
  timeout?: Duration;
  signal?: AbortSignal;
}

export const waitOptions = z.strictObject({
  timeout: duration.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** Asks `probe`, less and less often, until it gives something or the time is up. */
export async function poll<T>(
  probe: () => Promise<T | null>,
  timeout = Infinity,
  signal?: AbortSignal,
): Promise<T | null> {
  const deadline = performance.now() + timeout;
  for (let pause = 5; ; pause = Math.min(250, pause * 1.5)) {
    signal?.throwIfAborted();
    const found = await probe();
    const left = deadline - performance.now();
    if (found !== null || left <= 0) return found;
    await sleep(Math.min(pause, left), undefined, { signal });
  }
}

export const waitTimedOut = (what: string) =>
  new StrandworkError("timeout", `${what} did not finish before the timeout`);

export const dateOf = (ms: number | null) => (ms === null ? null : new Date(ms));
