import { CronExpressionParser } from "cron-parser";
import { ValidationError } from "../errors.js";

export interface Timing {
  cron: string;
  timezone: string;
}

const hour = 3_600_000;

// The seed makes every worker agree on what an `H` in the expression stands for.
const parseFrom = ({ cron, timezone }: Timing, from: number) =>
  CronExpressionParser.parse(cron, { currentDate: new Date(from), tz: timezone, hashSeed: cron });

export function checkTiming(timing: Timing, now: number): void {
  try {
    new Intl.DateTimeFormat("en", { timeZone: timing.timezone });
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
    parseFrom(timing, now).next();
  } catch (error) {
    throw new ValidationError("cron", (error as Error).message);
  }
}

/** The first `limit` slots later than `after`, and no later than `until`. */
export function slotsAfter(timing: Timing, after: number, limit: number, until = Infinity): number[] {
  // The parser tells a skipped or repeated hour apart only if it walks into it, so a daily time starts from before it.
  const everyHour = parseFrom(timing, after).fields.hour.values.length === 24;
  const expression = parseFrom(timing, everyHour || !offsetChangedNear(timing, after) ? after : after - 3 * hour);
  const slots: number[] = [];
  while (slots.length < limit && expression.hasNext()) {
    const slot = expression.next().getTime();
    if (slot > until) break;
    if (slot > after) slots.push(slot);
  }
  return slots;
}

function offsetChangedNear({ timezone }: Timing, at: number): boolean {
  const format = new Intl.DateTimeFormat("en", { timeZone: timezone, timeZoneName: "longOffset", year: "numeric" });
  return format.format(at) !== format.format(at - 3 * hour);
}

/** The last `limit` slots from `first` to `until`, found without walking the whole of a long absence. */
export function lastSlots(timing: Timing, first: number, until: number, limit: number): number[] {
  for (let span = limit * 1000; ; span *= 4) {
    const after = Math.max(first - 1, until - span);
    const slots = slotsAfter(timing, after, Infinity, until);
    if (slots.length >= limit || after < first) return slots.slice(-limit);
  }
}
