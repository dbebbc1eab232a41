import type { JobOptions } from "@strandwork/core";
import { note } from "../terminal/output.js";
import { plural } from "../terminal/text.js";
import { batches, type Size } from "./batches.js";
import type { Destination, Item } from "./destination.js";
import { type Line, payloadOf, refusal } from "./lines.js";
import { entryOf } from "./options.js";

export interface Template {
  destination: Destination;
  options: JobOptions;
  /** Each line has a payload and options of its own. */
  withOptions?: boolean;
}

/** A line is parsed only when its destination comes to it, since parsed JSON can be twenty times the size of its text. */
export function itemsOf(lines: Line[], { options, withOptions }: Template, maxPayloadBytes: number): Item[] {
  let last: { line: Line; entry: ReturnType<typeof entryOf> } | undefined;
  function read(line: Line) {
    if (last?.line !== line) last = { line, entry: entryOf(line, options, maxPayloadBytes) };
    return last.entry;
  }
  return lines.map((line) => ({
    get options() {
      return withOptions ? read(line).options : options;
    },
    get payload() {
      return withOptions ? read(line).payload : payloadOf(line, maxPayloadBytes);
    },
  }));
}

/** Refuses the first line that could not be stored. Gives the size of them all. */
export async function check(
  { objection }: Destination,
  all: AsyncIterable<Line[]>,
  toItems: (lines: Line[]) => Item[],
) {
  const total: Size = { lines: 0, bytes: 0 };
  let toldAt = performance.now();
  for await (const lines of batches(all, { lines: 1000, bytes: 2 ** 20 })) {
    for (const line of (await objection(toItems(lines))) === undefined ? [] : lines) {
      const problem = await objection(toItems([line]));
      if (problem !== undefined) throw refusal(line, `was refused: ${problem}`);
    }
    total.lines += lines.length;
    for (const line of lines) total.bytes += line.bytes.length;
    if (performance.now() - toldAt < 2000) continue;
    toldAt = performance.now();
    note(`Checked ${plural(total.lines, "line")}`);
  }
  return total;
}
