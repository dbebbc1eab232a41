import type { GateReader } from "../backend/gate-store.js";
import { type Flow, wait } from "../support/flow.js";
import { passSize } from "./admission/pass.js";
import { readSlots, type Slots } from "./admission/slots.js";
import { keysOf } from "./lines.js";

/** For each queue that is not paused, how many of its waiting jobs a worker could start together. It writes nothing. */
export function* countAdmissible(store: GateReader, sample: number): Flow<Map<string, number>> {
  const paused = new Set(yield* wait(store.pausedQueues()));
  const groups = (yield* wait(store.waitingGroups(sample))).filter(({ queue }) => !paused.has(queue));
  // Admission has yet to take back the slots of a queue that was just paused. Until then, too many is better than none.
  let recalling = false;
  for (const queue of groups.length ? paused : [])
    recalling ||= (yield* wait(store.keyedJobsOfQueue(queue, "ready", 1))).length > 0;
  const slots = new Map<string, Slots>();
  const counts = new Map<string, number>();
  for (let from = 0; from < groups.length; from += passSize) {
    const some = groups.slice(from, from + passSize);
    const unread = some.flatMap(keysOf).filter(({ key }) => !slots.has(key));
    for (const [key, ofKey] of yield* readSlots(store, () => wait(store.lines), unread)) {
      if (recalling) ofKey.admitted = 0;
      ofKey.reserved.clear();
      slots.set(key, ofKey);
    }
    for (const group of some) {
      const keys = keysOf(group).map((limits) => ({ limits, ofKey: slots.get(limits.key) as Slots }));
      const fit = Math.max(0, Math.min(group.count, ...keys.map(({ limits, ofKey }) => ofKey.roomFor(limits))));
      for (const { ofKey } of keys) ofKey.admitted += fit;
      counts.set(group.queue, (counts.get(group.queue) ?? 0) + fit);
    }
  }
  return counts;
}
