import { parsePayload } from "@strandwork/core/internal";
import { Failure, messageOf } from "../failure.js";
import { number as figure } from "../terminal/text.js";

export interface Line {
  number: number;
  /** One character for each byte. Decoding waits, so that a bad byte has a line number and U+2028 ends no line. */
  bytes: string;
}

const utf8 = new TextDecoder("utf-8", { fatal: true });
const isBlank = ({ bytes }: Line) => !/[!-~]/.test(bytes) && !Buffer.from(bytes, "latin1").toString().trim();

/** Escapes such as \u00e9 and spaces can make a line several times longer than the payload that is stored. */
export const longestLine = (maxPayloadBytes: number) => Math.min(2 ** 28, Math.max(2 ** 23, 8 * maxPayloadBytes));

export const oneOnEachLine =
  'Each line is one job. To put the items of an array on lines of their own, use: jq -c ".[]"';

export const startsArray = ({ bytes }: Line) => /^(?:\xEF\xBB\xBF)?\s*\[/.test(bytes);

export const refusal = (line: Line, problem: string) =>
  new Failure(`Line ${line.number} ${problem}`, startsArray(line) ? [oneOnEachLine] : []);

/** The lines that are not blank, in the portions in which they arrive. It never holds more than `longest` of one. */
export async function* readLines(chunks: AsyncIterable<Buffer>, from: number, longest: number) {
  let line: Line = { number: 1, bytes: "" };
  let afterReturn = false;
  for await (const chunk of chunks) {
    // A CRLF can be split between two chunks.
    const text = chunk.toString("latin1", afterReturn && chunk[0] === 0x0a ? 1 : 0);
    afterReturn = chunk.at(-1) === 0x0d;
    const whole: Line[] = [];
    for (const [i, part] of text.split(/\r\n?|\n/).entries()) {
      if (i > 0) {
        if (!isBlank(line)) whole.push(line);
        line = { number: line.number + 1, bytes: "" };
      }
      if (line.number >= from) line.bytes += part;
      if (line.bytes.length > longest) throw refusal(line, `is longer than the limit of ${figure(longest)} bytes`);
    }
    yield whole;
  }
  if (!isBlank(line)) yield [line];
}

function decode(bytes: string): string {
  try {
    if (!bytes.includes("\0")) return utf8.decode(Buffer.from(bytes, "latin1")).trim();
  } catch {}
  throw new Error("is not UTF-8 text. Save the file as UTF-8.");
}

/** The brackets, commas and colons outside strings. However the line is spelt, its payload is no smaller. */
function punctuationIn(json: string): number {
  let count = 0;
  let inString = false;
  for (let i = 0; i < json.length; i++) {
    const char = json[i] as string;
    if (char === "\\") i++;
    else if (char === '"') inString = !inString;
    else if (!inString && "[]{},:".includes(char)) count++;
  }
  return count;
}

export function payloadOf(line: Line, maxPayloadBytes: number): unknown {
  // Parsing comes before the client's own check, and a few megabytes of "{}," would fill the heap.
  if (line.bytes.length > maxPayloadBytes && punctuationIn(line.bytes) > maxPayloadBytes) {
    throw refusal(line, `is larger than the limit of ${maxPayloadBytes} bytes for a payload`);
  }
  try {
    return parsePayload(decode(line.bytes));
  } catch (error) {
    throw refusal(line, messageOf(error));
  }
}
