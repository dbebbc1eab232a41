import { decode, encodeResult } from "./json.js";
import { firstLoss } from "./lossy-json.js";

/** For JSON that a person has typed. An error's message reads on from "The payload" or "Line 3". */
export function parsePayload(text: string): unknown {
  let payload: unknown;
  try {
    payload = JSON.parse(text);
  } catch (error) {
    throw new Error(`is not one whole JSON value: ${(error as Error).message}`);
  }
  const loss = firstLoss(text);
  if (loss) throw new Error(`${loss.problem}.`);
  return payload;
}

/** A payload as text for a person to edit. A `Date` is `{ "$date": "…" }` in it, so that it stays one. */
export const editablePayload = (payload: unknown) =>
  payload === undefined ? "" : JSON.stringify(JSON.parse(encodeResult(payload, Infinity)), null, 2);

/** `parsePayload` for text such as `editablePayload` gives. */
export const parseEditedPayload = (text: string) => decode(JSON.stringify(parsePayload(text)));
