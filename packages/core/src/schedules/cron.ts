import { CronExpressionParser } from "cron-parser";
import { ValidationError } from "../errors.js";
import { day, offsetFinder } from "./zone.js";

export interface Timing {
  cron: string;
  timezone: string;
}

/**
 * Gives a function that finds the first slot later than a moment. The parser is only shown the wall clock, as UTC:
 * given the zone, its answer depends on where it starts, so a worker that looked during a change of the clocks
 * would drop a slot or double one.
 */
function slotFinder({ cron, timezone }: Timing): (after: number) => number {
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

  return (after) => {
    for (let from = after; ; ) {
      const slot = nextNear(from);
      if (slot <= from + day) return slot;
      from = Math.max(from + day, slot - 2 * day);
    }
  };
}

export function checkTiming(timing: Timing, now: number): void {
  try {
    offsetFinder(timing.timezone);
  } catch {
    throw new ValidationError(
      "timezone",
      `${JSON.stringify(timing.timezone)} is not an IANA time zone, such as "Europe/Paris"`,
    );
  }
  // The parser would fill missing fields in, and so take a slip for "every minute".
  const fields = timing.cron.split(/\s+/).length;
  if (!timing.cron.startsWith("@") && fields !== 5 && fields !== 6) {
    throw new ValidationError("cron", "expected five fields, or six with seconds first");
  }
  try {
    nextSlot(timing, now);
  } catch (error) {
    throw new ValidationError("cron", (error as Error).message);
  }
}

export const nextSlot = (timing: Timing, after: number) => slotFinder(timing)(after);

/** The last `limit` slots from `first` to `until`, found without walking the whole of a long absence. */
export function lastSlots(timing: Timing, first: number, until: number, limit: number): number[] {
  const next = slotFinder(timing);
  let slots: number[] = [];
  for (let end = until, span = limit * 1000; slots.length < limit && end >= first; span *= 2) {
    const start = Math.max(first - 1, end - span);
    const earlier: number[] = [];
    for (let slot = next(start); slot <= end; slot = next(slot)) earlier.push(slot);
    slots = earlier.concat(slots);
    end = start;
  }
  return slots.slice(-limit);
}
