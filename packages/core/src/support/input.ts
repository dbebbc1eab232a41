import { z } from "zod";
import { ValidationError } from "../errors.js";
import { pathText } from "./path-text.js";

/** Milliseconds, or text such as `"500ms"`, `"30s"`, `"5m"`, `"1h30m"`, `"7d"` or `"2w"`. */
export type Duration = number | string;

const year = 365 * 86_400_000;

export const longestDuration = 100 * year;

const units: Record<string, number> = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };
const durationPart = /(\d+(?:\.\d+)?) ?(ms|[smhdw]) ?/g;

function toMilliseconds(value: unknown): number {
  if (typeof value === "number") return value;
  if (typeof value !== "string" || !value || value.length > 64 || value.replace(durationPart, "")) return Number.NaN;
  return [...value.matchAll(durationPart)].reduce(
    (sum, [, n, unit]) => sum + Number(n) * (units[unit as string] as number),
    0,
  );
}

export const durationFrom = (least: number) =>
  z.unknown().transform((value, context) => {
    const ms = toMilliseconds(value);
    // As a duration, `Date.now() + 1000` is decades.
    const isTime = typeof value === "number" && value > 5 * year && Math.abs(value - Date.now()) < 5 * year;
    if (ms >= least && ms <= longestDuration && !isTime) return Math.round(ms);
    const message = Number.isNaN(ms)
      ? 'expected milliseconds or a duration such as "30s" or "5m"'
      : isTime
        ? `is a length of time, but ${value} looks like a point in time`
        : `must be from ${least} ms to 100 years`;
    context.addIssue({ code: "custom", message });
    return z.NEVER;
  });

export const duration = durationFrom(0);

/** For what a timer of this process measures: Node fires a longer one at once. */
export const timerFrom = (least: number) => durationFrom(least).refine((ms) => ms < 2 ** 31, "must be under 24 days");

const maxKeyBytes = 255;

function keyProblem(value: unknown): string | undefined {
  if (typeof value !== "string") return `expected a string, received ${value === null ? "null" : typeof value}`;
  if (!value) return "must not be empty";
  if (value.length > maxKeyBytes / 3 && Buffer.byteLength(value) > maxKeyBytes) {
    return `is ${Buffer.byteLength(value)} bytes long, and the limit is ${maxKeyBytes}`;
  }
  // A database would refuse these, or store two different keys as one.
  if (value.includes("\0") || !value.isWellFormed()) return "must not contain NUL or a lone surrogate";
}

export const key = z.custom<string>((value) => !keyProblem(value), { error: ({ input }) => keyProblem(input) });

export function checkKey(field: string, value: unknown): string {
  const problem = keyProblem(value);
  if (problem) throw new ValidationError(field, problem);
  return value as string;
}

const isId = (value: unknown) =>
  typeof value === "string" && /^(0|[1-9]\d{0,18})$/.test(value) && BigInt(value) < 2n ** 63n;

export const id = z.custom<string>(isId, 'expected an id: a string of digits, such as "42"');
export const count = z
  .int()
  .min(1)
  .max(2 ** 31 - 1);
export const callback = <T>() => z.custom<T>((value) => typeof value === "function", "expected a function");
export const instant = z
  .date("expected a valid Date")
  .transform((date) => date.getTime())
  .refine((ms) => ms >= 0, "must not be before 1970");

/** Throws for the first issue, naming its field: by its path alone if `root` is empty. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown, root = ""): z.output<Schema> {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const issue = result.error.issues[0] as z.core.$ZodIssue;
  const unknown = issue.code === "unrecognized_keys";
  const field = root + pathText(unknown ? [...issue.path, issue.keys[0] as string] : issue.path);
  const problem = unknown ? "there is no such option" : issue.message.replace(/^Invalid (input|option): /, "");
  throw new ValidationError(field.replace(/^\./, "") || "options", problem);
}
