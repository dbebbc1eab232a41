// An error crosses as far as it can, and never fails to: it may be vast, or hold a socket, or have getters that throw.
import { isNativeError } from "node:util/types";
import * as ours from "../../errors.js";
import { describeFailure, isPermanent } from "../../job/failure.js";
import { isPlain } from "../../support/is-plain.js";
import { readable } from "../../support/vast-text.js";
import { type Copy, copyOf, define, restore } from "./crossing.js";

const [mostErrors, mostMembers, deepest] = [32, 100, 5];

/** Characters of a message or a stack, and bytes of each member. */
const room = { thrown: { text: 100_000, member: 2 ** 15 }, cause: { text: 10_000, member: 2 ** 10 } };

/** `data` is false for what a getter gave, and for a plain copy of an instance. */
type Member = [name: string, value: PackedError, data: boolean];

export type PackedError =
  | { value: Copy }
  | {
      /** Its nearest class that the worker is sure to have. */
      base: string;
      name: string;
      message: string;
      stack?: string;
      members: Member[];
      cause?: PackedError;
      errors?: PackedError[];
    };

const builtIn = { AggregateError, EvalError, RangeError, ReferenceError, SyntaxError, TypeError, URIError };
const classes: Record<string, { prototype: object }> = { ...builtIn, ...ours };

const isError = (value: unknown) => value instanceof Error || isNativeError(value);

/** The object and its prototypes, without `Object.prototype`. */
function chainOf(object: object): object[] {
  const prototype = Object.getPrototypeOf(object);
  return prototype ? [object, ...chainOf(prototype)] : [];
}

function baseOf(thrown: object): string {
  // By name, since the handler may have got the class from another copy of this package.
  const names = chainOf(thrown).map((link) => link.constructor?.name);
  const known = names.includes("StrandworkError") ? ours : builtIn;
  if (isPermanent(thrown) && !names.includes("StepError")) return "PermanentError";
  return names.find((name) => Object.hasOwn(known, name)) ?? "Error";
}

/** Its own members and what its class's getters give, each with whether it is the former. */
function membersOf(object: object): [string, unknown, boolean][] {
  const getters = chainOf(object)
    .slice(1)
    .flatMap((link) => Object.entries(Object.getOwnPropertyDescriptors(link)).filter(([, { get }]) => get));
  const names = new Set([...getters.map(([name]) => name), ...Object.keys(object).slice(0, mostMembers)]);
  return [...names].flatMap((name) => {
    try {
      const data = "value" in (Object.getOwnPropertyDescriptor(object, name) ?? {});
      return name.length > 100 ? [] : [[name, Reflect.get(object, name), data]];
    } catch {
      return [];
    }
  });
}

/** The value if it can be copied, or else the part of it that can. */
function partOf(value: unknown, walk: { left: number }, depth = 0): unknown {
  walk.left -= 100;
  try {
    const { length } = JSON.stringify(copyOf(value, "error", walk.left));
    walk.left -= length;
    return value;
  } catch {
    if (walk.left < 0) return undefined;
    if (typeof value === "string") {
      const start = readable(value).slice(0, walk.left / 2);
      walk.left -= start.length;
      return `${start}…`;
    }
    if (typeof value !== "object" || !value || Symbol.iterator in value || depth >= deepest) return undefined;
    if (depth && !isPlain(value)) return undefined;
    const members = membersOf(value).map(([name, member]) => [name, partOf(member, walk, depth + 1)]);
    return Object.fromEntries(members.filter(([, member]) => member !== undefined));
  }
}

export function pack(thrown: unknown, seen = new Set<unknown>()): PackedError {
  const limits = seen.size ? room.cause : room.thrown;
  seen.add(thrown);
  try {
    const { name = "Error", message, stack, cause, errors } = Object(thrown) as Partial<AggregateError>;
    if (!isError(thrown)) {
      try {
        return { value: copyOf(thrown, "error", limits.member) };
      } catch {
        if (typeof thrown === "string") return { value: readable(thrown).slice(0, limits.text) };
        if (typeof message !== "string") return { value: describeFailure(thrown).message };
      }
    }
    const packNew = (error: unknown) =>
      error !== undefined && !seen.has(error) && seen.size < mostErrors ? [pack(error, seen)] : [];
    const aggregate = Array.isArray(errors) && errors.slice(0, mostErrors).some(isError);
    const apart = ["name", "message", "stack", "cause", ...(aggregate ? ["errors"] : [])];
    const packMember = ([key, value, data]: [string, unknown, boolean]): Member[] => {
      if (apart.includes(key)) return [];
      if (isError(value)) return packNew(value).map((error) => [key, error, data]);
      const part = partOf(value, { left: limits.member });
      const madePlain = part !== value && typeof part === "object" && !isPlain(value as object);
      return [[key, { value: copyOf(part, "error") }, data && !madePlain]];
    };
    const listed = aggregate || thrown instanceof AggregateError;
    return {
      base: baseOf(thrown as object),
      name: String(name).slice(0, limits.text),
      message: readable(String(message)).slice(0, limits.text),
      stack: typeof stack === "string" ? readable(stack).slice(0, limits.text) : undefined,
      cause: packNew(cause)[0],
      errors: listed ? errors?.slice(0, mostErrors).flatMap(packNew) : undefined,
      members: membersOf(thrown as object).flatMap(packMember),
    };
  } catch {
    return { value: describeFailure(thrown).message };
  }
}

/** A class of the application's own is not known here, so its error comes back as one of its base class, with its name. */
export function unpack(packed: PackedError): unknown {
  if ("value" in packed) return restore(packed.value);
  const { base, name, message, stack, members, cause, errors } = packed;
  const error = new Error(message, cause && { cause: unpack(cause) });
  Object.setPrototypeOf(error, (classes[base] ?? Error).prototype);
  define(error, "name", name, false);
  define(error, "stack", stack, false);
  if (errors) define(error, "errors", errors.map(unpack), false);
  // Only enumerable members are stored with a failure, and those must be the ones that an ordinary handler's would be.
  for (const [key, value, data] of members) define(error, key, unpack(value), data);
  return error;
}
