import { isDate } from "node:util/types";
import { driverData, postgresJsMembers } from "./driver-results.js";
import { dateKey, enter, refuse, refuseInstance, spend, type Walk, withinLimit } from "./json-walk.js";
import { tagged } from "./result-tags.js";

type Members = Record<string, unknown>;

/** It changes only how `console.log` shows an object. */
const customInspect = Symbol.for("nodejs.util.inspect.custom");

/** Whether a class of the value's adds more than data to the built-in one, which is the class that has `builtIn`. */
function hasBehaviour(value: object, builtIn: string): boolean {
  let prototype = Object.getPrototypeOf(value);
  for (; prototype && !Object.hasOwn(prototype, builtIn); prototype = Object.getPrototypeOf(prototype)) {
    const keys = Reflect.ownKeys(prototype);
    if (keys.some((key) => key !== "constructor" && key !== customInspect)) return true;
  }
  return false;
}

const isListed = (value: object, key: PropertyKey) => Object.prototype.propertyIsEnumerable.call(value, key);

/** `undefined` for a member that is left out. */
function writeMember(value: object, key: string, walk: Walk): string | undefined {
  const member = (value as Members)[key];
  if (member === undefined) return undefined;
  spend(walk, key.length);
  walk.path.push(key);
  const text = write(member, walk);
  walk.path.pop();
  return `${JSON.stringify(key[0] === "$" && dateKey.test(key) ? `$${key}` : key)}:${text}`;
}

function writeMembers(value: object, keys: string[], walk: Walk): string {
  let text = "";
  for (const key of keys) {
    const member = writeMember(value, key, walk);
    if (member) text += text ? `,${member}` : member;
  }
  return `{${text}}`;
}

/**
 * Libraries hide their plumbing in members that are not enumerable, such as the HTTP response behind an API's answer.
 * One that cannot be stored is `lost`: the result is kept, and reading that member throws.
 */
function writeHidden(value: object, keys: string[], walk: Walk): { hidden: string; lost: string[] } {
  const [kept, lost]: [string[], string[]] = [[], []];
  const [depth, steps] = [walk.ancestors.length, walk.path.length];
  for (const key of keys) {
    if (key === "toJSON") refuse(walk, "has a toJSON method, so it would not come back the same from JSON");
    try {
      // Without a method, a call fails clearly enough. A test of whether there is one must not.
      const member = typeof (value as Members)[key] === "function" ? undefined : writeMember(value, key, walk);
      if (member) kept.push(member);
    } catch (error) {
      if (walk.bytesLeft < 0) throw error;
      [walk.ancestors.length, walk.path.length] = [depth, steps];
      lost.push(key);
    }
  }
  return { hidden: `{${kept.join(",")}}`, lost };
}

/** Adds the members of `value` with these names, which `text` does not have. */
function withMembers(text: string, value: object, names: string[], walk: Walk): string {
  if (!names.length) return text;
  const listed = writeMembers(
    value,
    names.filter((name) => isListed(value, name)),
    walk,
  );
  const { hidden, lost } = writeHidden(
    value,
    names.filter((name) => !isListed(value, name)),
    walk,
  );
  if (listed === "{}" && hidden === "{}" && !lost.length) return text;
  return tagged("members", text, listed, hidden, JSON.stringify(lost));
}

function writeArray(array: unknown[], walk: Walk): string {
  let elements = "";
  for (let i = 0; i < array.length; i++) {
    walk.path.push(i);
    const element = array[i];
    if (i) spend(walk, 1);
    if (element === undefined) spend(walk, 16);
    const text = element === undefined ? tagged(i in array ? "undefined" : "hole") : write(element, walk);
    elements += i ? `,${text}` : text;
    walk.path.pop();
  }
  const query = postgresJsMembers(array);
  if (query) {
    const hidden = writeMembers(query.kept, Object.keys(query.kept), walk);
    return tagged("members", `[${elements}]`, "{}", hidden, JSON.stringify(query.lost));
  }
  if (hasBehaviour(array, "copyWithin")) refuseInstance(walk, array);
  const names = Object.getOwnPropertyNames(array);
  return withMembers(`[${elements}]`, array, names.slice(names.indexOf("length") + 1), walk);
}

function writeDate(date: Date, walk: Walk): string {
  if (hasBehaviour(date, "getUTCDay")) refuseInstance(walk, date);
  const text = Number.isNaN(date.getTime()) ? tagged("invalid date") : `{"$date":"${date.toISOString()}"}`;
  return withMembers(text, date, Object.getOwnPropertyNames(date), walk);
}

function writeObject(value: object, walk: Walk): string {
  if (hasBehaviour(value, "isPrototypeOf")) return write(driverData(value) ?? refuseInstance(walk, value), walk);
  const [keys, names] = [Object.keys(value), Object.getOwnPropertyNames(value)];
  const text = writeMembers(value, keys, walk);
  if (names.length === keys.length) return text;
  return withMembers(
    text,
    value,
    names.filter((name) => !isListed(value, name)),
    walk,
  );
}

function write(value: unknown, walk: Walk): string {
  spend(walk, typeof value === "string" ? value.length + 1 : 1);
  if (value === null || typeof value === "string" || typeof value === "boolean") return JSON.stringify(value);
  if (Object.is(value, -0)) return tagged("number", '"-0"');
  if (typeof value === "number") return Number.isFinite(value) ? String(value) : tagged("number", `"${value}"`);
  if (typeof value === "bigint") return tagged("bigint", write(String(value), walk));
  if (typeof value !== "object") refuse(walk, `a ${typeof value} cannot be stored as JSON`);
  spend(walk, 1);
  enter(walk, value);
  const text = Array.isArray(value)
    ? writeArray(value, walk)
    : isDate(value)
      ? writeDate(value, walk)
      : writeObject(value, walk);
  walk.ancestors.pop();
  const symbol = Object.getOwnPropertySymbols(value).find((key) => key !== customInspect && isListed(value, key));
  if (symbol) refuse(walk, `has the key ${String(symbol)}, and a symbol cannot be stored as JSON`);
  return text;
}

/**
 * As `encode`, for what a step or a job returns. Its work is done by then, so more is kept: any number, a `bigint`,
 * members beside an array's elements or not enumerable, and the data of a class that has no methods.
 */
export function encodeResult(value: unknown, maxBytes: number, field = "result"): string {
  if (value === undefined) return "";
  const walk: Walk = { field, path: [], ancestors: [], bytesLeft: maxBytes, maxBytes };
  return withinLimit(walk, write(value, walk));
}
