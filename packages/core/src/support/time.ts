import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { StrandworkError } from "../errors.js";
import { type Duration, duration } from "./input.js";

const longestTimer = 2 ** 31 - 1;

/** `setTimeout` for any length of time: Node fires a longer one at once. Gives a function that cancels it. */
export function after(ms: number, callback: () => void, { unref = false } = {}): () => void {
  let timer: NodeJS.Timeout;
  const arm = (left: number) => {
    timer = setTimeout(left > longestTimer ? () => arm(left - longestTimer) : callback, Math.min(left, longestTimer));
    if (unref) timer.unref();
  };
  arm(Math.max(0, ms));
  return () => clearTimeout(timer);
}

/** What `promise` gives, or `null` if `ms` pass first. Leaves no timer or listener behind. */
function beforeDeadline<T>(promise: Promise<T>, ms: number, signal?: AbortSignal): Promise<T | null> {
  let undo = () => {};
  const late = new Promise<null>((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    const cancel = ms === Infinity ? undefined : after(ms, () => resolve(null));
    signal?.addEventListener("abort", abort);
    undo = () => {
      cancel?.();
      signal?.removeEventListener("abort", abort);
    };
  });
  return Promise.race([promise, late]).finally(undo);
}

/** Waits for `promise` for at most `ms`, and says whether it settled. */
export const within = async (ms: number, promise: Promise<unknown>) =>
  (await beforeDeadline(
    promise.then(() => true),
    ms,
  )) === true;

export interface WaitOptions {
  /** Default: no limit. */
  timeout?: Duration;
  signal?: AbortSignal;
}

export const waitOptions = z.strictObject({
  timeout: duration.optional(),
  signal: z.instanceof(AbortSignal).optional(),
});

/** Asks `probe`, less and less often, until it gives something or the time is up. Waits for every answer. */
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
    await sleep(Math.min(pause, left), undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}

/** In milliseconds: the first answer may need a new connection, and the last is asked for as the time runs out. */
const timeToAnswer = { first: 1000, last: 100 };

/** `poll` for a user's timeout and signal, which hold even while the database does not answer. */
export async function pollWithin<T>(probe: () => Promise<T | null>, timeout = Infinity, signal?: AbortSignal) {
  const deadline = performance.now() + timeout;
  let asked = 0;
  // In a box, so that a probe that went unanswered ends the polling, and no other is begun beside it.
  async function bounded(): Promise<{ found: T | null } | null> {
    const patience = Math.max(asked++ ? timeToAnswer.last : timeToAnswer.first, deadline - performance.now());
    const answer = await beforeDeadline(
      probe().then((found) => ({ found })),
      patience,
      signal,
    );
    return answer?.found === null ? null : (answer ?? { found: null });
  }
  return (await poll(bounded, timeout, signal))?.found ?? null;
}

export const waitTimedOut = (what: string) =>
  new StrandworkError("timeout", `${what} did not finish before the timeout`);

export const dateOf = (ms: number | null) => (ms === null ? null : new Date(ms));
