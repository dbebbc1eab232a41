import type { GateReader, WaitingGroup } from "../backend/gate-store.js";
import type { KeyLimits } from "../backend/job.js";
import { type Flow, wait } from "../support/flow.js";
import { passSize } from "./admission/pass.js";
import { readSlots, type Slots } from "./admission/slots.js";
import { keysOf, tenantPrefix } from "./lines.js";

/** For each queue, how many jobs need only a worker, and when the oldest of them became due. */
export class Runnable {
  readonly queues = new Map<string, { count: number; dueAt: number }>();
  /** More jobs wait at the gates than were looked at. */
  sampled = false;

  add(queue: string, count: number, dueAt: number): void {
    const known = this.queues.get(queue) ?? { count: 0, dueAt };
    if (count) this.queues.set(queue, { count: known.count + count, dueAt: Math.min(known.dueAt, dueAt) });
  }
}

function keysAndTenant(group: WaitingGroup): KeyLimits[] {
  const { fairness } = group.settings;
  return fairness ? [...keysOf(group), { key: tenantPrefix(fairness.tenant) }] : keysOf(group);
}

/** The waiting jobs that a worker could start together, in the queues that are not paused. It writes nothing. */
export function* findAdmissible(store: GateReader, sample: number): Flow<Runnable> {
  const paused = new Set(yield* wait(store.pausedQueues()));
  const waiting = yield* wait(store.waitingGroups(sample));
  const groups = waiting.groups.filter(({ queue }) => !paused.has(queue)).sort((a, b) => a.dueAt - b.dueAt);
  // Admission has yet to take back the slots of a queue that was just paused. Until then, too many is better than none.
  let recalling = false;
  for (const queue of groups.length ? paused : [])
    recalling ||= (yield* wait(store.keyedJobsOfQueue(queue, "ready", 1))).length > 0;
  const slots = new Map<string, Slots>();
  const runnable = new Runnable();
  runnable.sampled = waiting.sampled;
  for (let from = 0; from < groups.length; from += passSize) {
    const some = groups.slice(from, from + passSize);
    const unread = some.flatMap(keysAndTenant).filter(({ key }) => !slots.has(key));
    for (const [key, ofKey] of yield* readSlots(store, () => wait(store.lines), unread)) {
      if (recalling) ofKey.admitted = 0;
      ofKey.reserved.clear();
      slots.set(key, ofKey);
    }
    for (const group of some) {
      const keys = keysAndTenant(group).map((limits) => ({ limits, ofKey: slots.get(limits.key) as Slots }));
      const fit = Math.max(0, Math.min(group.count, ...keys.map(({ limits, ofKey }) => ofKey.roomFor(limits))));
      for (const { ofKey } of keys) ofKey.admitted += fit;
      runnable.add(group.queue, fit, group.dueAt);
    }
  }
  return runnable;
}
