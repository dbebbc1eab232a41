// The members that an application puts on its errors, such as `status` or `retryAfter`.
import { isDate } from "node:util/types";
import { isPlain } from "../support/is-plain.js";

/** Characters of JSON for all the fields of one error, members of each object, and levels of objects. */
const [fieldRoom, mostMembers, deepest] = [4000, 100, 5];

/** Where clients of HTTP, databases and processes keep what they sent, credentials and all. */
const sent =
  /^(config|options|req|request|env|cmd|command|args|spawnargs|sql|query|params|parameters|bindings|values)$/;
/** Matched against a name whose words are joined by underscores. */
const secret =
  /(^|_)(headers?|cookies?|auth|authorization|credentials?|pass|password|passwd|passphrase|pwd|secret|token|jwt|signature|session|cv[cv]|pin|(api|access|private|signing)_?key|dsn|connection_string)(_|$)/;

function isSensitive(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[^a-z]+/gi, "_")
    .toLowerCase();
  return sent.test(words) || secret.test(words);
}

export const storable = (text: string, length: number) =>
  (text.length > length ? `${text.slice(0, length)}…` : text).toWellFormed().replaceAll("\0", "\uFFFD");

const withoutCredentials = (text: string) =>
  text
    .replace(/(:\/\/[^\s/:@]*:)[^\s/]*@/g, "$1***@")
    .replace(/\b(Bearer) [\w.~+/=-]{8,}/gi, "$1 ***")
    .replace(/([?&])([\w.-]+)=[^\s&#]+/g, (pair, start, name) =>
      isSensitive(name) || name === "key" || name === "sig" ? `${start}${name}=***` : pair,
    );

/** Calls no getter. */
function membersOf(object: object): [string, unknown][] {
  const names = Object.keys(object).slice(0, mostMembers);
  return names
    .filter((name) => name.length <= 100 && !(name in Object.prototype) && !isSensitive(name))
    .map((name) => [storable(name, 100), Object.getOwnPropertyDescriptor(object, name)?.value]);
}

/** Gives `undefined` for what could not be stored. Once `walk.room` is below zero, the copy is not whole. */
function copyOf(value: unknown, walk: { room: number }, above: unknown[]): unknown {
  walk.room -= typeof value === "string" ? value.length : 1;
  if (walk.room < 0) return undefined;
  if (typeof value === "string") return withoutCredentials(storable(value, fieldRoom));
  if (value === null || typeof value === "boolean" || Number.isFinite(value)) return value;
  if (isDate(value)) return Number.isNaN(value.getTime()) ? undefined : new Date(value);
  if (typeof value !== "object" || above.length > deepest || above.includes(value)) return undefined;
  const copyMember = (member: unknown) => copyOf(member, walk, [...above, value]);
  if (Array.isArray(value)) {
    const items = Array.from(value.slice(0, fieldRoom), copyMember);
    // A list with gaps would pass for the real one.
    return items.includes(undefined) ? undefined : items;
  }
  if (!isPlain(value)) return undefined;
  const members = membersOf(value).map(([name, member]) => [name, copyMember(member)]);
  return Object.fromEntries(members.filter(([, member]) => member !== undefined));
}

/** A copy of an object's own members that are plain data and hold no credentials. The largest make room for the rest. */
export function plainFieldsOf(object: object, skipped: readonly string[] = []): Record<string, unknown> {
  const fields = membersOf(object).flatMap(([name, value]) => {
    const walk = { room: fieldRoom };
    const copy = skipped.includes(name) ? undefined : copyOf(value, walk, [object]);
    return copy === undefined || walk.room < 0 ? [] : { name, copy, size: JSON.stringify({ [name]: copy }).length };
  });
  let room = fieldRoom;
  const kept: Record<string, unknown> = {};
  for (const { name, copy, size } of fields.sort((a, b) => a.size - b.size)) {
    room -= size;
    if (room >= 0) kept[name] = copy;
  }
  return kept;
}
