import { setTimeout as sleep } from "node:timers/promises";

export { sleep };

/** Milliseconds on the monotonic clock, which all the processes of one machine share. */
export const now = () => Number(process.hrtime.bigint() / 1000n) / 1000;

/** Waits until `condition` is true, and says whether it was within `patience`. A database that is away or locked counts as false. */
export async function until(condition, patience) {
  for (const deadline = now() + patience; now() < deadline; await sleep(50)) {
    try {
      if (await condition()) return true;
    } catch (error) {
      if (!["unavailable", "unknown_outcome", "SQLITE_BUSY"].includes(error.code)) throw error;
    }
  }
  return false;
}
