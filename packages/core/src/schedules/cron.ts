import { CronExpressionParser } from "cron-parser";
import { ValidationError } from "../errors.js";
import { memoize } from "../support/memoize.js";
import { simplify } from "./expression.js";
import { day, offsetFinder } from "./zone.js";

export interface Timing {
  cron: string;
  timezone: string;
}

/** By how much a new rule may move a zone's clocks. */
const clockChanges = [30, 60, 120].map((minutes) => minutes * 60_000);

/**
 * Gives a function, `next`, that finds the first slot later than a moment. The parser is only shown the wall clock, as UTC:
 * given the zone, its answer depends on where it starts, so a worker that looked during a change of the clocks
 * would drop a slot or double one.
 */
function slotFinder({ cron, timezone }: Timing) {
  // The seed makes every worker agree on what an `H` in the expression stands for.
  const expression = CronExpressionParser.parse(cron, { tz: "UTC", hashSeed: cron });
  const offsetsNear = offsetFinder(timezone);
  const isInterval = expression.fields.hour.values.length === 24 || cron.split(/\s+/).at(-5)?.startsWith("*");

  function nextAtOffset(after: number, offset: number): number {
    expression.reset(new Date(after + offset));
    return expression.next().getTime() - offset;
  }

  /** Right only if the slot is within a day. */
  function nextNear(from: number): number {
    const { before, after, changeAt } = offsetsNear(from);
    const early = nextAtOffset(from, before);
    if (before === after) return early;
    // A time of day in the hour that is skipped or repeated is read by the old clock alone, and so happens once.
    const jump = isInterval ? 0 : after - before;
    const late = nextAtOffset(Math.max(from, changeAt + Math.max(0, -jump) - 1), after);
    return early < changeAt + Math.max(0, jump) ? Math.min(early, late) : late;
  }

  // Thousands of schedules may share an expression, and they all ask about the same moments.
  const next = memoize(8, (after: number) => {
    for (let from = after; ; ) {
      const slot = nextNear(from);
      if (slot <= from + day) return slot;
      from = Math.max(from + day, slot - 2 * day);
    }
  });
  return { next, isInterval };
}

const finderOf = memoize(200, (key: string) => slotFinder(JSON.parse(key)));
const finder = ({ cron, timezone }: Timing) => finderOf(JSON.stringify({ cron, timezone }));

export const nextSlot = (timing: Timing, after: number) => finder(timing).next(after);

/**
 * Gives the expression as it is to be stored, or throws. Only one that the parser refuses is rewritten, so that
 * workers of every version read the stored text alike.
 */
export function storedForm(cron: string): string {
  const checked = (text: string) => {
    nextSlot({ cron: text, timezone: "UTC" }, 0);
    return text;
  };
  try {
    return checked(cron);
  } catch {
    try {
      return checked(simplify(cron));
    } catch (error) {
      const { message } = error as Error;
      const never = /loop limit|explicit day of month/.test(message);
      throw new ValidationError("cron", never ? `${JSON.stringify(cron)} names a date that never comes` : message);
    }
  }
}

/** Whether `stored` is `slot` as it was under other rules for the zone. */
export function isSameSlot(timing: Timing, stored: number, slot: number): boolean {
  const { next, isInterval } = finder(timing);
  if (isInterval || timing.timezone === "UTC") return false;
  return clockChanges.includes(Math.abs(slot - stored)) && next(stored - 1) !== stored;
}

/**
 * The moment after which to look for the slots that follow a stored one. If the zone's rules have changed since it
 * was stored, the same time of day may now come a little later, and must not fire again.
 */
export function endOfSlot(timing: Timing, stored: number): number {
  const slot = nextSlot(timing, stored - 1);
  return isSameSlot(timing, stored, slot) ? slot : stored;
}

/**
 * The last `limit` slots from `first` to `until`, found without walking the whole of a long absence. `first` was
 * stored as a slot, so it is one, whatever this process knows of the zone.
 */
export function lastSlots(timing: Timing, first: number, until: number, limit: number): number[] {
  const { next } = finder(timing);
  const floor = endOfSlot(timing, first);
  let slots: number[] = [];
  for (let end = until, span = limit * 1000; slots.length < limit && end > floor; span *= 2) {
    const start = Math.max(floor, end - span);
    const earlier: number[] = [];
    for (let slot = next(start); slot <= end; slot = next(slot)) earlier.push(slot);
    slots = earlier.concat(slots);
    end = start;
  }
  return [first, ...slots].slice(-limit);
}
