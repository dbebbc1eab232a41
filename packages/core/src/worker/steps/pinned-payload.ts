// A schema may give another value each time, as a default of `randomUUID()` does. What it has added to a payload or
// changed in it is stored before the first step, and every replay gets that.
import { isDeepStrictEqual } from "node:util";
import { isPlain } from "../../support/is-plain.js";
import { decode, encodeResult } from "../../support/json.js";

type Members = Record<string, unknown>;

/** `from` and `to` are encoded. */
type Pin = { path: string[]; from: string; to: string };

const hasMembers = (value: unknown): value is Members =>
  typeof value === "object" && value !== null && (Array.isArray(value) || isPlain(value));

const encoded = (value: unknown) => encodeResult(value, Infinity);

function* differences(given: unknown, parsed: unknown, path: string[]): Generator<Pin> {
  if (isDeepStrictEqual(given, parsed)) return;
  if (hasMembers(parsed) && path.length < 100) {
    for (const [key, member] of Object.entries(parsed))
      yield* differences(hasMembers(given) ? given[key] : undefined, member, [...path, key]);
    return;
  }
  try {
    yield { path, from: encoded(given), to: encoded(parsed) };
  } catch {
    // It is an instance of a class, which the schema makes anew in each run.
  }
}

/** The text to store, or `undefined` if the schema has changed nothing. `given` is the job's stored payload. */
export function pinsOf(given: string, parsed: unknown): string | undefined {
  const pins = [...differences(decode(given), parsed, [])];
  return pins.length ? JSON.stringify(pins) : undefined;
}

const memberAt = (root: unknown, path: string[]) =>
  path.reduce((value, key) => (hasMembers(value) && Object.hasOwn(value, key) ? value[key] : undefined), root);

/** Changes `parsed` in place. It passes over whatever an operator has edited since. */
export function withPins(pins: string, given: string, parsed: unknown): unknown {
  const [before, after] = [{ payload: decode(given) }, { payload: parsed }];
  for (const pin of JSON.parse(pins) as Pin[]) {
    const path = ["payload", ...pin.path];
    const holder = memberAt(after, path.slice(0, -1));
    if (hasMembers(holder) && encoded(memberAt(before, path)) === pin.from)
      Reflect.set(holder, path.at(-1) as string, decode(pin.to));
  }
  return after.payload;
}
