import { setTimeout as sleep } from "node:timers/promises";
import type { Idempotency } from "../backend/job.js";
import { UnknownOutcomeError } from "../errors.js";

/** For how many milliseconds a write that is in doubt is tried again. */
const patience = 10_000;

/** A write in which everything has an idempotency key is safe to repeat, for as long as those keys are sure to last. */
export async function repeatIfInDoubt<T>(keys: Idempotency[], write: () => Promise<T>): Promise<T> {
  const began = performance.now();
  try {
    return await write();
  } catch (doubt) {
    if (!(doubt instanceof UnknownOutcomeError)) throw doubt;
    const failedAt = performance.now();
    // A repeat may itself wait for a connection and for its key, so it begins only in the first half of the window.
    const deadline = keys.reduce((first, { window }) => Math.min(first, began + window / 2), failedAt + patience);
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
}
