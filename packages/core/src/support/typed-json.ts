import { decode, encode } from "./json.js";

const stringOrNumber = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

/** For JSON that a person has typed. An error's message reads on from "The payload" or "Line 3". */
export function parsePayload(text: string): unknown {
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch (error) {
    throw new Error(`is not one whole JSON value: ${(error as Error).message}`);
  }
  // JSON.parse rounds a long id to a neighbouring one without a word.
  for (const [token] of /\d{16}/.test(text) ? text.matchAll(stringOrNumber) : []) {
    if (/^-?\d{16,}$/.test(token) && String(Number(token)) !== token) {
      throw new Error(`has the number ${token}, which JavaScript would round. Write it as a string.`);
    }
  }
  return payload;
}

/** A payload as text for a person to edit. A `Date` is `{ "$date": "…" }` in it, so that it stays one. */
export const editablePayload = (payload: unknown) =>
  payload === undefined ? "" : JSON.stringify(JSON.parse(encode(payload, "payload", Infinity)), null, 2);

/** `parsePayload` for text such as `editablePayload` gives. */
export const parseEditedPayload = (text: string) => decode(JSON.stringify(parsePayload(text)));
