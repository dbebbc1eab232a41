import { isDate } from "node:util/types";
import { ValidationError } from "../errors.js";
import { pathText } from "./path-text.js";

const maxDepth = 100;
// A Date is stored as {"$date": iso}. A user's own key of that shape gets one more dollar sign.
const dateKey = /^\$+date$/;

interface Walk {
  field: string;
  path: PropertyKey[];
  ancestors: object[];
  /** Bounds the walk: objects shared many times over can be small in memory and vast as text. */
  bytesLeft: number;
  maxBytes: number;
  tagged: boolean;
}

function refuse(walk: Walk, problem: string): never {
  throw new ValidationError(walk.field + pathText(walk.path), problem);
}

function refuseSize(field: string, maxBytes: number): never {
  throw new ValidationError(field, `is larger than the limit of ${maxBytes} bytes`);
}

function check(value: unknown, walk: Walk): void {
  walk.bytesLeft -= typeof value === "string" ? value.length : 1;
  if (walk.bytesLeft < 0) refuseSize(walk.field, walk.maxBytes);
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
  if (walk.ancestors.includes(value)) refuse(walk, "refers to itself in a cycle");
  if (walk.ancestors.push(value) > maxDepth) {
    throw new ValidationError(walk.field, `is nested deeper than the limit of ${maxDepth} levels`);
  }
  if (Array.isArray(value)) {
    for (let i = 0; i < value.length; i++) checkMember(value[i], i, walk);
  } else {
    const prototype = Object.getPrototypeOf(value);
    // Not compared with Object.prototype, because test runners make plain objects in other realms.
    if (prototype !== null && Object.getPrototypeOf(prototype) !== null) {
      refuse(walk, `a ${value.constructor?.name || "class instance"} would not come back the same from JSON`);
    }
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

function checkMember(value: unknown, key: PropertyKey, walk: Walk) {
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
  return typeof value?.$date === "string" ? new Date(value.$date) : renamed(value, (name) => name.slice(1));
}

/** Refuses whatever `decode` would not give back. `undefined` on its own is the empty text. */
export function encode(value: unknown, field: string, maxBytes: number): string {
  if (value === undefined) return "";
  const walk: Walk = { field, path: [], ancestors: [], bytesLeft: maxBytes, maxBytes, tagged: false };
  check(value, walk);
  const text = walk.tagged ? JSON.stringify(value, tag) : JSON.stringify(value);
  if (text.length > maxBytes / 3 && Buffer.byteLength(text) > maxBytes) refuseSize(field, maxBytes);
  return text;
}

export function decode(text: string | null): unknown {
  if (!text) return undefined;
  return text.includes('$date"') ? JSON.parse(text, untag) : JSON.parse(text);
}
