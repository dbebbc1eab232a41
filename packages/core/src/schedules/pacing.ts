import { setImmediate as nextTurn } from "node:timers/promises";
import type { Schedule, ScheduleStore } from "../backend/schedules.js";

/** How many schedules are read at once. Each holds its job's payload. */
export const pageSize = 50;

/** Fewer than a pool's connections, so that claims and enqueues get their turn. */
const atOnce = 3;

/** Every schedule, in name order. The event loop gets a turn between pages. */
export async function* pagesOf(store: ScheduleStore): AsyncGenerator<Schedule[]> {
  for (let after: string | undefined; ; await nextTurn()) {
    const page = await store.list({ after, limit: pageSize });
    if (page.length) yield page;
    if (page.length < pageSize) return;
    after = page.at(-1)?.name;
  }
}

/**
 * Runs `task` on a few items at a time while `goOn` allows, and gives the event loop turns, which a synchronous
 * database would not. After a failure it starts no more, and throws once the others have ended.
 */
export async function fewAtOnce<T>(items: T[], task: (item: T) => Promise<unknown>, goOn = () => true): Promise<void> {
  const errors: unknown[] = [];
  let taken = 0;
  async function work() {
    while (taken < items.length && !errors.length && goOn()) {
      await task(items[taken++] as T).catch((error) => errors.push(error));
      if (taken < items.length) await nextTurn();
    }
  }
  await Promise.all(Array.from({ length: atOnce }, work));
  if (errors.length) throw errors[0];
}
