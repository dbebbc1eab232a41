import { isDate } from "node:util/types";
import { dateKey, enter, refuse, refuseInstance, spend, type Walk, withinLimit } from "./json-walk.js";
import { fromTag, withUndefinedElements } from "./result-tags.js";

export { encodeResult } from "./result-json.js";

interface Check extends Walk {
  tagged: boolean;
}

function check(value: unknown, walk: Check): void {
  spend(walk, typeof value === "string" ? value.length : 1);
  if (value === null || typeof value === "string" || typeof value === "boolean" || Number.isFinite(value)) return;
  if (typeof value !== "object") {
    refuse(
      walk,
      `${typeof value === "number" || value === undefined ? value : `a ${typeof value}`} cannot be stored as JSON`,
    );
  }
  if (isDate(value)) {
    if (Number.isNaN(value.getTime())) refuse(walk, "is an invalid Date");
    walk.tagged = true;
    return;
  }
  enter(walk, value);
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) checkMember(value[i], i, walk);
  } else {
    const prototype = Object.getPrototypeOf(value);
    // Not compared with Object.prototype, because test runners make plain objects in other realms.
    if (prototype !== null && Object.getPrototypeOf(prototype) !== null) refuseInstance(walk, value);
    for (const key in value) {
      const member = (value as Record<string, unknown>)[key];
      if (member === undefined) continue;
      walk.bytesLeft -= key.length;
      if (key[0] === "$" && dateKey.test(key)) walk.tagged = true;
      checkMember(member, key, walk);
    }
  }
  walk.ancestors.pop();
}

function checkMember(value: unknown, key: PropertyKey, walk: Check) {
  walk.path.push(key);
  check(value, walk);
  walk.path.pop();
}

function renamed(value: unknown, rename: (key: string) => string): unknown {
  if (typeof value !== "object" || value === null || !Object.keys(value).some((key) => dateKey.test(key))) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [dateKey.test(key) ? rename(key) : key, member]),
  );
}

function tag(this: Record<string, unknown>, key: string, value: unknown) {
  return isDate(this[key]) ? { $date: value } : renamed(value, (name) => `$${name}`);
}

function untag(_: string, value: { $date?: unknown } | null) {
  if (Array.isArray(value)) return withUndefinedElements(value);
  if (Array.isArray(value?.$date)) return fromTag(value.$date);
  return typeof value?.$date === "string" ? new Date(value.$date) : renamed(value, (name) => name.slice(1));
}

/** Refuses whatever `decode` would not give back. `undefined` on its own is the empty text. */
export function encode(value: unknown, field: string, maxBytes: number): string {
  if (value === undefined) return "";
  const walk: Check = { field, path: [], ancestors: [], bytesLeft: maxBytes, maxBytes, tagged: false };
  check(value, walk);
  return withinLimit(walk, walk.tagged ? JSON.stringify(value, tag) : JSON.stringify(value));
}

export function decode(text: string | null): unknown {
  if (!text) return undefined;
  return text.includes('$date"') ? JSON.parse(text, untag) : JSON.parse(text);
}
