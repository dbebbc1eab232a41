import { isDate } from "node:util/types";
import type { Clue } from "../backend/inspection.js";
import { ValidationError } from "../errors.js";
import { encode } from "../support/json.js";
import { shownJson } from "../support/shown-json.js";

/** What a search looks for. The store narrows the jobs down by the clues, and `matches` has the last word. */
export interface Sought {
  clues: Clue[];
  matches(payload: unknown): boolean;
}

const mostBytes = 2 ** 14;
const mostClues = 4;

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isDate(value);

function contains(value: unknown, part: unknown): boolean {
  if (Array.isArray(part))
    return Array.isArray(value) && part.every((wanted) => value.some((element) => contains(element, wanted)));
  if (isObject(part))
    return (
      isObject(value) &&
      Object.entries(part).every(([name, wanted]) => Object.hasOwn(value, name) && contains(value[name], wanted))
    );
  return isDate(part) ? isDate(value) && value.getTime() === part.getTime() : value === part;
}

/** Each plain value as it is stored, with its name unless that is one which is stored under another. */
function piecesOf(value: unknown, name?: string): string[] {
  if (Array.isArray(value)) return value.flatMap((element) => piecesOf(element));
  if (isObject(value)) return Object.entries(value).flatMap(([key, member]) => piecesOf(member, key));
  const named = name !== undefined && !name.startsWith("$") && !isDate(value);
  return [(named ? `${JSON.stringify(name)}:` : "") + JSON.stringify(value)];
}

/** What JSON may spell otherwise, and the letters whose case not every database knows. */
const unsure = /i\u0307|["\\{}[\]:,$\p{Cc}\p{Cs}]|(?![a-z])[\p{Cased}\p{M}]/u;

/** The two lower-case sigmas are one letter in upper case. */
const folded = (text: string) => text.toLowerCase().replaceAll("ς", "σ");

function hasText(payload: unknown, text: string): boolean {
  const json = folded(shownJson(payload) ?? "");
  // As it is in the JSON, such as `"id":7`, or as it is in a value, such as a name with quotes.
  return json.includes(text) || json.includes(JSON.stringify(text).slice(1, -1));
}

/** Whether a `payload` filter has an empty object or array in it, which every other one contains. */
export const hasEmptyPart = (part: unknown): boolean =>
  (Array.isArray(part) || isObject(part)) && (!Object.keys(part).length || Object.values(part).some(hasEmptyPart));

/** `undefined` if the filter is no search. */
export function soughtBy(part: unknown, given: string | undefined): Sought | undefined {
  if (part === undefined && given === undefined) return undefined;
  encode(part, "filter.payload", mostBytes);
  refuseUndefined(part, "filter.payload");
  const text = given && folded(given);
  const clues = [
    ...(part === undefined ? [] : piecesOf(part).map((text) => ({ text }))),
    ...(text?.split(unsure).map((text) => ({ text, anyCase: true })) ?? []),
  ];
  return {
    clues: clues
      .filter((clue) => clue.text)
      .sort((a, b) => b.text.length - a.text.length)
      .slice(0, mostClues),
    matches: (payload) => (part === undefined || contains(payload, part)) && (!text || hasText(payload, text)),
  };
}

/** `{ customerId: undefined }` would match every customer's jobs. */
function refuseUndefined(value: unknown, field: string): void {
  if (typeof value !== "object" || value === null) return;
  for (const [name, member] of Object.entries(value)) {
    if (member === undefined) throw new ValidationError(`${field}.${name}`, "is undefined");
    refuseUndefined(member, `${field}.${name}`);
  }
}
