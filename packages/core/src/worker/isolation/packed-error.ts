// Structured cloning keeps neither an error's `code` nor its own name, and fails on a single member that it cannot copy.
import { inspect } from "node:util";
import { isNativeError } from "node:util/types";
import * as ours from "../../errors.js";

/** Errors that are kept of one chain of causes, and characters of each message or stack. */
const [mostErrors, longestText] = [32, 100_000];

export type PackedError =
  | { value: unknown }
  | {
      name: string;
      message: string;
      stack: string;
      members: Record<string, unknown>;
      cause?: PackedError;
      errors?: PackedError[];
    };

function cloneable(value: unknown): unknown {
  try {
    return structuredClone(value);
  } catch {
    return inspect(value);
  }
}

export function pack(thrown: unknown, seen = new Set<unknown>()): PackedError {
  try {
    if (!(thrown instanceof Error || isNativeError(thrown))) return { value: cloneable(thrown) };
    seen.add(thrown);
    const { cause, errors } = thrown as Error & { errors?: unknown };
    const isNew = (error: unknown) => error !== undefined && !seen.has(error) && seen.size < mostErrors;
    const packNew = (error: unknown) => (isNew(error) ? [pack(error, seen)] : []);
    const members = Object.entries(thrown).filter(([name]) => name !== "cause");
    return {
      name: String(thrown.name),
      message: String(thrown.message).slice(0, longestText),
      stack: String(thrown.stack).slice(0, longestText),
      members: Object.fromEntries(members.map(([name, value]) => [name, cloneable(value)])),
      cause: packNew(cause)[0],
      errors: Array.isArray(errors) ? errors.slice(0, mostErrors).flatMap(packNew) : undefined,
    };
  } catch {
    return { value: "The handler threw a value that cannot be read" };
  }
}

const builtIn = { AggregateError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const classes = new Map<string, { prototype: object }>(Object.entries({ ...builtIn, ...ours }));

/** A class of the application's own is not known here, so its error comes back as an `Error` with the same name. */
export function unpack(packed: PackedError): unknown {
  if ("value" in packed) return packed.value;
  const { name, message, stack, members, cause, errors } = packed;
  const error = new Error(message, cause && { cause: unpack(cause) });
  Object.setPrototypeOf(error, (classes.get(name) ?? Error).prototype);
  return Object.assign(error, members, { name, stack }, errors && { errors: errors.map(unpack) });
}
