import { hash } from "node:crypto";
import type { z } from "zod";
import type { Fairness, Idempotency, KeyLimits } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { reservedPrefix } from "../policy/defaults.js";
import { linePrefix } from "../policy/lines.js";
import { newToken } from "../policy/random.js";
import { synchronous } from "../support/callbacks.js";
import { checkKey, parse } from "../support/input.js";
import { scoped } from "../support/scoped.js";
import { describeFailure } from "./failure.js";
import { limitSchemas, type ParsedOptions, weight } from "./options.js";

type KeyOption = ParsedOptions["strand"];
type Entry = Exclude<NonNullable<ParsedOptions["concurrency"]>, unknown[]>;

const defaultWindow = 86_400_000;

/** What the function throws reaches the caller as it is. */
export function keyFor(field: string, option: KeyOption, payload: unknown): string | null {
  if (typeof option !== "function") return option ?? null;
  const computed = synchronous(field, option(payload));
  return computed === null ? null : checkKey(field, computed);
}

function call(field: string, compute: (payload: unknown) => unknown, payload: unknown): unknown {
  let value: unknown;
  try {
    value = compute(payload);
  } catch (cause) {
    throw Object.assign(new ValidationError(field, `the function threw: ${describeFailure(cause).message}`), { cause });
  }
  return synchronous(field, value);
}

const namedKeyFor: typeof keyFor = (field, option, payload) =>
  keyFor(field, typeof option === "function" ? () => call(field, option, payload) : option, payload);

function valueFor(field: string, option: unknown, schema: z.ZodType, payload: unknown): unknown {
  if (typeof option !== "function") return option;
  const value = call(field, option as (payload: unknown) => unknown, payload);
  return value === null ? undefined : parse(schema, value, field);
}

function limitsFor(field: string, key: string | null, entry: Entry, payload: unknown): KeyLimits[] {
  if (key === null) return [];
  if (key.startsWith(linePrefix)) throw new ValidationError(`${field}.key`, `must not start with "${linePrefix}"`);
  const limits: KeyLimits = { key };
  for (const name in limitSchemas) {
    const option = entry[name as keyof typeof limitSchemas];
    if (option === undefined) continue;
    const value = valueFor(`${field}.${name}`, option, limitSchemas[name as keyof typeof limitSchemas], payload);
    if (value !== undefined) Object.assign(limits, { [name]: value });
  }
  return [limits];
}

export function refuseRepeats(keys: (string | undefined)[]): void {
  const twice = keys.find((key, i) => key !== undefined && keys.indexOf(key) !== i);
  if (twice !== undefined) throw new ValidationError("concurrency", `has the key ${JSON.stringify(twice)} twice`);
}

const given = <T extends object>(options: T | undefined) =>
  Object.fromEntries(Object.entries(options ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;

/** One key's options at enqueue add to those of the definition. Where either has a list, they take their place. */
export function concurrencyFor(
  spec: ParsedOptions & { name: string },
  options: ParsedOptions,
  payload: unknown,
): KeyLimits[] {
  const chosen = options.concurrency ?? spec.concurrency;
  if (!chosen) return [];
  if (!Array.isArray(chosen)) {
    const base = Array.isArray(spec.concurrency) ? undefined : spec.concurrency;
    const entry = chosen === base ? chosen : { ...base, ...given(chosen) };
    return limitsFor("concurrency", keyFor("concurrency.key", entry.key ?? spec.name, payload), entry, payload);
  }
  const keys = chosen.flatMap((entry, i) => {
    const field = `concurrency[${i}]`;
    return limitsFor(field, namedKeyFor(`${field}.key`, entry.key ?? spec.name, payload), entry, payload);
  });
  refuseRepeats(keys.map(({ key }) => key));
  return keys;
}

function requiredKey(field: string, option: KeyOption, payload: unknown): string | null {
  if (option === undefined)
    throw new ValidationError(field, "is missing: give it on the definition or with the enqueue");
  return namedKeyFor(field, option, payload);
}

export function fairnessFor(spec: ParsedOptions, options: ParsedOptions, payload: unknown): Fairness | undefined {
  if (!spec.fairness && !options.fairness) return undefined;
  const tenant = requiredKey("fairness.key", options.fairness?.key ?? spec.fairness?.key, payload);
  if (tenant === null) return undefined;
  const value = valueFor("fairness.weight", options.fairness?.weight ?? spec.fairness?.weight, weight, payload);
  return { tenant, weight: (value as number | undefined) ?? 1 };
}

/** The two kinds never share a key, since the id that it stands for is a job's or a pipeline's. */
export function idempotencyFor(
  kind: "job" | "pipeline",
  spec: ParsedOptions & { name: string },
  options: ParsedOptions,
  payload: unknown,
): Idempotency | undefined {
  if (!spec.idempotency && !options.idempotency) return undefined;
  const key = requiredKey("idempotency.key", options.idempotency?.key ?? spec.idempotency?.key, payload);
  if (key === null) return undefined;
  return {
    key: scoped(kind, scoped(options.idempotency?.scope ?? spec.idempotency?.scope ?? spec.name, key)),
    unscoped: kind === "job" ? key : `${reservedPrefix}pipeline:${hash("sha256", key, "base64url")}`,
    window: options.idempotency?.for ?? spec.idempotency?.for ?? defaultWindow,
    token: newToken(),
  };
}

export const concurrencyEntries = ({ concurrency = [] }: ParsedOptions): Entry[] => [concurrency].flat();

/** Whether the payload is needed to work out the job's keys or limits. */
export const hasComputedKey = (spec: ParsedOptions) =>
  [
    spec.strand,
    spec.singleton,
    ...[...concurrencyEntries(spec), spec.fairness, spec.idempotency].flatMap((group) => Object.values(group ?? {})),
  ].some((option) => typeof option === "function");
