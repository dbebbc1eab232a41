import type { GateReader } from "../../backend/gate-store.js";
import type { KeyLimits } from "../../backend/job.js";
import { type Flow, wait } from "../../support/flow.js";
import type { Pass } from "./pass.js";

/** What one concurrency key has given out. */
export class Slots {
  admitted = 0;
  running = 0;
  starts = 0;
  /** Kept for jobs with several keys that have been passed over too often. */
  reserved = 0;
  /** The limit that an operator set, or 0 during a pause. */
  override: number | undefined;

  /** How many more jobs with these limits fit. */
  roomFor({ performLimit, performThrottle }: Omit<KeyLimits, "key">, mayTakeReserved = false): number {
    const atOnce = (this.override ?? performLimit ?? Infinity) - this.running;
    // An admitted job can start at any moment, so it counts against the throttle until its start is marked.
    const starts = (performThrottle?.limit ?? Infinity) - this.starts;
    return Math.min(atOnce, starts) - this.admitted - (mayTakeReserved ? 0 : this.reserved);
  }
}

/** The slots of each key that these waiters name. */
export const slotsFor = (pass: Pass, waiters: KeyLimits[]) => readSlots(pass.store, () => pass.linesInUse(), waiters);

export function* readSlots(
  store: Pick<GateReader, "limits" | "usage">,
  lines: () => Flow<GateReader["lines"]>,
  waiters: KeyLimits[],
): Flow<Map<string, Slots>> {
  const slots = new Map(waiters.map(({ key }) => [key, new Slots()]));
  if (!slots.size) return slots;
  const of = (key: string) => slots.get(key) as Slots;
  // A key with no limit can have any number of jobs admitted, and they need no counting.
  const bounded = new Set(waiters.filter((one) => one.performLimit ?? one.performThrottle).map(({ key }) => key));
  for (const { key, limit } of yield* wait(store.limits([...slots.keys()]))) {
    of(key).override = limit;
    bounded.add(key);
  }
  if (!bounded.size) return slots;
  // Lines first: a job that starts between the two reads is then counted twice, and not missed.
  for (const { key, ...usage } of (yield* wait((yield* lines())?.usage([...bounded]))) ?? [])
    Object.assign(of(key), usage);
  for (const { key, admitted, running, starts } of yield* wait(store.usage([...bounded]))) {
    of(key).admitted += admitted;
    of(key).running += running;
    of(key).starts = starts;
  }
  return slots;
}
