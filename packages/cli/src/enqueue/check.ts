import type { AnyJob, Client, EnqueueItem, JobOptions } from "@strandwork/core";
import { Failure, messageOf } from "../failure.js";
import { note } from "../terminal/output.js";
import { plural } from "../terminal/text.js";
import { batches, type Size } from "./batches.js";
import { type Line, payloadOf, refusal } from "./lines.js";
import { entryOf } from "./options.js";

export interface Template {
  job: AnyJob;
  options: JobOptions;
  /** Each line has a payload and options of its own. */
  withOptions?: boolean;
}

const notAJob = {} as EnqueueItem;

/**
 * What the client has against these items, if anything. It checks jobs in order and stores all or none, so one more
 * that is sure to be refused makes this a dry run, under the application's own schema, keys and size limit.
 */
async function objection(client: Client, items: EnqueueItem[]): Promise<string | undefined> {
  const error = await client.enqueueMany([...items, notAJob]).catch((thrown) => thrown);
  if (error instanceof Failure) throw error;
  if (error?.field !== `jobs[${items.length}].job`) return messageOf(error).replace(/jobs\[\d+\]\./, "");
}

/** A line is parsed only when the client comes to it, since parsed JSON can be twenty times the size of its text. */
export function itemsOf(
  lines: Line[],
  { job, options, withOptions }: Template,
  maxPayloadBytes: number,
): EnqueueItem[] {
  let last: { line: Line; entry: ReturnType<typeof entryOf> } | undefined;
  function read(line: Line) {
    if (last?.line !== line) last = { line, entry: entryOf(line, options, maxPayloadBytes) };
    return last.entry;
  }
  return lines.map((line) => ({
    job,
    get options() {
      return withOptions ? read(line).options : options;
    },
    get payload() {
      return withOptions ? read(line).payload : payloadOf(line, maxPayloadBytes);
    },
  }));
}

/** Refuses the first line that could not be stored. Gives the size of them all. */
export async function check(client: Client, all: AsyncIterable<Line[]>, toItems: (lines: Line[]) => EnqueueItem[]) {
  const total: Size = { lines: 0, bytes: 0 };
  let toldAt = performance.now();
  for await (const lines of batches(all, { lines: 1000, bytes: 2 ** 20 })) {
    for (const line of (await objection(client, toItems(lines))) === undefined ? [] : lines) {
      const problem = await objection(client, toItems([line]));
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
