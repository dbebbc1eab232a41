import { PermanentError } from "../../../errors.js";
import { encodeResult } from "../../../support/json.js";
import { copyOf } from "../crossing.js";
import type { Result } from "../messages.js";
import { pack } from "../packed-error.js";

/** For a result that a middleware or a listener may want as it is, although it cannot be stored. */
const largestCopy = 8 * 2 ** 20;

const slice = { elements: 1000, bytes: 2 ** 20 };

export function resultOf(value: unknown, maxPayloadBytes: number): Result {
  try {
    return { copy: copyOf(value, "result", largestCopy) };
  } catch {
    try {
      return { stored: encodeResult(value, maxPayloadBytes) };
    } catch (error) {
      return { refusal: pack(error) };
    }
  }
}

/** Sends the arrays that come before an expand, in slices of a bounded size. Gives what is left for the last reply. */
export async function sendElements(
  arrays: AsyncIterable<unknown> | unknown[],
  maxPayloadBytes: number,
  send: (elements: string[]) => Promise<void>,
): Promise<unknown> {
  let index = 0;
  for await (const array of arrays) {
    // The worker refuses it, as it does an ordinary handler's.
    if (!Array.isArray(array)) return null;
    let [texts, bytes] = [[] as string[], 0];
    for (const element of array) {
      if (texts.length >= slice.elements || bytes >= slice.bytes) {
        await send(texts);
        [texts, bytes] = [[], 0];
      }
      const text = encodeElement(element, index++, maxPayloadBytes);
      texts.push(text);
      bytes += text.length;
    }
    await send(texts);
  }
  return [];
}

function encodeElement(element: unknown, index: number, maxBytes: number): string {
  try {
    return encodeResult(element, maxBytes, `result[${index}]`);
  } catch (cause) {
    throw new PermanentError((cause as Error).message, { cause });
  }
}
