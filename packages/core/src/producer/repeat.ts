import { setTimeout as sleep } from "node:timers/promises";
import type { Idempotency } from "../backend/job.js";
import { UnknownOutcomeError } from "../errors.js";

type Items = { idempotency?: Idempotency }[];

/** For how many milliseconds a write that is in doubt is tried again. */
const patience = 10_000;

/** A write in which everything has an idempotency key is safe to repeat, for as long as those keys are sure to last. */
export function repeatIfInDoubt<T>(items: Items, write: () => Promise<T>): Promise<T> {
  if (!items.every((item) => item.idempotency)) return write();
  const began = performance.now();
  return write().catch((error) => {
    if (error instanceof UnknownOutcomeError) return repeatAfter(error, began, items, write);
    throw error;
  });
}

/** Repeats a write of `items` that began at `began` and ended in `doubt`. */
export async function repeatAfter<T>(doubt: Error, began: number, items: Items, write: () => Promise<T>): Promise<T> {
  // A repeat may itself wait for a connection and for its key, so it begins only in the first half of the window.
  const deadline = items.reduce(
    (first, { idempotency }) => Math.min(first, began + (idempotency?.window ?? 0) / 2),
    performance.now() + patience,
  );
  for (let pause = 10; performance.now() < deadline; pause = Math.min(1000, pause * 2)) {
    try {
      return await write();
    } catch {
      await sleep(pause);
    }
  }
  // The first error, since a later one may say that nothing was stored.
  throw doubt;
}
