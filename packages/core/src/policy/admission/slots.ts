import type { GateReader } from "../../backend/gate-store.js";
import type { KeyLimits } from "../../backend/job.js";
import type { Line, Reservation } from "../../backend/lines.js";
import { type Flow, wait } from "../../support/flow.js";
import { reservationsOf } from "./lines/contender.js";
import type { Pass } from "./pass.js";

type Limits = Omit<KeyLimits, "key">;

/** What one concurrency key has given out. */
export class Slots {
  admitted = 0;
  running = 0;
  starts = 0;
  /** By the name of the line for which it is kept. */
  readonly reserved = new Map<string, Reservation>();
  /** Those lines, as they were stored. */
  readonly reservers: Line[] = [];
  /** The limit that an operator set, or 0 during a pause. */
  override: number | undefined;

  /** An admitted job can start at any moment, so it counts against the throttle until its start is marked. */
  startsLeft({ performThrottle }: Limits): number {
    return (performThrottle?.limit ?? Infinity) - this.starts - this.admitted;
  }

  /** How many more jobs with these limits fit. Those of `line` may have what is kept for it. */
  roomFor(limits: Limits, line?: string): number {
    let atOnce = (this.override ?? limits.performLimit ?? Infinity) - this.running - this.admitted;
    let starts = this.startsLeft(limits);
    for (const [holder, { startOnly }] of this.reserved) {
      if (holder === line) continue;
      starts--;
      if (!startOnly) atOnce--;
    }
    return Math.min(atOnce, starts);
  }
}

/** The slots of each key that these waiters name. */
export const slotsFor = (pass: Pass, waiters: KeyLimits[]) => readSlots(pass.store, () => pass.linesInUse(), waiters);

export function* readSlots(
  store: Pick<GateReader, "limits" | "usage">,
  lines: () => Flow<GateReader["lines"] | undefined>,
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
  const lineStore = yield* lines();
  const reserved: string[] = [];
  for (const usage of (yield* wait(lineStore?.usage([...bounded]))) ?? []) {
    Object.assign(of(usage.key), { admitted: usage.admitted, running: usage.running });
    if (usage.reserved) reserved.push(usage.key);
  }
  for (const line of (reserved.length ? yield* wait(lineStore?.reservers(reserved)) : []) ?? []) {
    for (const reservation of reservationsOf(line)) {
      slots.get(reservation.key)?.reserved.set(line.name, reservation);
      slots.get(reservation.key)?.reservers.push(line);
    }
  }
  for (const { key, admitted, running, starts } of yield* wait(store.usage([...bounded]))) {
    of(key).admitted += admitted;
    of(key).running += running;
    of(key).starts = starts;
  }
  return slots;
}
