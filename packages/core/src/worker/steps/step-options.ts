import { z } from "zod";
import { definitionOptions } from "../../job/options.js";
import { callback, duration, instant, key, parse } from "../../support/input.js";
import type { Undo } from "./step-work.js";

const was = z.preprocess((names) => [names].flat(), z.array(key).max(100)).optional();
const undo = callback<Undo>().optional();

export const stepOptions = definitionOptions
  .pick({ maxAttempts: true, maxCrashes: true, backoff: true, timeout: true })
  .extend({ transaction: z.boolean().optional(), undo, was });

export const sleepOptions = z.strictObject({ was });

export const eventOptions = z.strictObject({ timeout: z.unknown().optional(), name: key.optional(), was });

/** The rest is read only if the call is new. */
export const callOptions = z.looseObject({ detach: z.boolean().optional(), undo, was });

/** A time that has passed is no mistake: `due - Date.now()` gives one whenever the job is late. */
export function lengthOf(given: unknown, field: string): { duration: number } | { until: number } {
  if (typeof given === "object" && given !== null) return { until: parse(instant, given, field) };
  return { duration: typeof given === "number" && given < 0 ? 0 : parse(duration, given, field) };
}
