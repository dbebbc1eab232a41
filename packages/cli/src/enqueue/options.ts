import type { ConcurrencyOptions, JobOptions } from "@strandwork/core";
import { parsePayload } from "@strandwork/core/internal";
import { InvalidArgumentError } from "commander";
import { z } from "zod";
import { instant } from "../arguments.js";
import { messageOf } from "../failure.js";
import { type Line, payloadOf, refusal } from "./lines.js";

export interface JobFlags extends JobOptions {
  concurrencyKey?: string;
  performLimit?: number;
  fairnessKey?: string;
  fairnessWeight?: number;
  idempotencyKey?: string;
  idempotencyScope?: string;
  idempotencyFor?: number;
}

const ifAny = <T extends object>(group: T) =>
  Object.values(group).some((value) => value !== undefined) ? group : undefined;

export function optionsOf(flags: JobFlags): JobOptions {
  const {
    concurrencyKey,
    performLimit,
    fairnessKey,
    fairnessWeight,
    idempotencyKey,
    idempotencyScope,
    idempotencyFor,
    ...rest
  } = flags;
  return {
    concurrency: ifAny({ key: concurrencyKey, performLimit }),
    fairness: ifAny({ key: fairnessKey, weight: fairnessWeight }),
    idempotency: ifAny({ key: idempotencyKey, scope: idempotencyScope, for: idempotencyFor }),
    ...rest,
  };
}

/** The client checks what is inside, and names the field that is wrong. */
export function concurrencyList(text: string, earlier: ConcurrencyOptions[] = []): ConcurrencyOptions[] {
  try {
    return earlier.concat(parsePayload(text) as ConcurrencyOptions);
  } catch (error) {
    throw new InvalidArgumentError(`It ${messageOf(error)} Expected JSON, such as '{"key":"crm","performLimit":5}'.`);
  }
}

export function oneConcurrencyKey(text: string, earlier: string | undefined): string {
  if (earlier === undefined) return text;
  throw new InvalidArgumentError("It can be given only once. For several keys, repeat --concurrency.");
}

export function weight(text: string): number {
  if (/^\d*\.?\d+$/.test(text)) return Number(text);
  throw new InvalidArgumentError("Expected a number, such as 3 or 0.5.");
}

const entry = z.strictObject({ payload: z.unknown().optional(), options: z.looseObject({}).optional() });

/** A line of `--with-options`. Its own options come before those of the `flags`. */
export function entryOf(line: Line, flags: JobOptions, maxPayloadBytes: number) {
  const { data } = entry.safeParse(payloadOf(line, maxPayloadBytes));
  if (!data) throw refusal(line, 'is not of the form {"payload": …, "options": {…}}');
  const own = data.options ?? {};
  const options: Record<string, unknown> = { ...flags, ...own };
  for (const name of ["fairness", "idempotency"] as const) {
    if (flags[name] && own[name]?.constructor === Object) options[name] = { ...flags[name], ...own[name] };
  }
  for (const name of ["runAt", "expiresAt"].filter((name) => name in own)) {
    try {
      options[name] = instant(own[name] as string);
    } catch (error) {
      throw refusal(line, `has a wrong ${name}. ${messageOf(error)}`);
    }
  }
  return { payload: data.payload, options: options as JobOptions };
}
