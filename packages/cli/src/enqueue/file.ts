import type { FileHandle } from "node:fs/promises";
import type { AnyJob, Client, EnqueueItem, JobOptions } from "@strandwork/core";
import { Failure, messageOf } from "../failure.js";
import { onStopSignal } from "../signals.js";
import { note } from "../terminal/output.js";
import { number, plural } from "../terminal/text.js";
import { type Line, openInput, readLines } from "./lines.js";

export interface FileOptions {
  batchSize: number;
  atomic?: boolean;
  fromLine: number;
}

interface Template {
  job: AnyJob;
  options: JobOptions;
}

const batchBytes = 2 ** 24;
const notAJob = {} as EnqueueItem;

const itemsOf = (lines: Line[], template: Template) => lines.map(({ payload }) => ({ ...template, payload }));

/**
 * What the client has against these lines, if anything. It checks jobs in order and stores all or none, so one more
 * that is sure to be refused makes this a dry run, under the application's own schema, keys and size limit.
 */
async function objection(client: Client, lines: Line[], template: Template): Promise<string | undefined> {
  const error = await client.enqueueMany([...itemsOf(lines, template), notAJob]).catch((thrown) => thrown);
  if (error?.field !== `jobs[${lines.length}].job`) return messageOf(error).replace(/jobs\[\d+\]\./, "");
}

async function check(client: Client, file: FileHandle, template: Template, fromLine: number): Promise<number> {
  let total = 0;
  let toldAt = performance.now();
  for await (const lines of readLines(file, fromLine, { lines: 1000, bytes: batchBytes })) {
    for (const line of (await objection(client, lines, template)) === undefined ? [] : lines) {
      const problem = await objection(client, [line], template);
      if (problem !== undefined) throw new Failure(`Line ${line.number} was refused: ${problem}`);
    }
    total += lines.length;
    if (performance.now() - toldAt < 2000) continue;
    toldAt = performance.now();
    note(`Checked ${plural(total, "line")}`);
  }
  return total;
}

/** Reads the file twice: to check every line, and only then to store them. */
export async function enqueueFile(client: Client, path: string, template: Template, options: FileOptions) {
  const { atomic, batchSize, fromLine } = options;
  const file = await openInput(path);
  const tally = { inserted: 0, updated: 0, dropped: 0, rejected: 0, firstId: null as string | null };
  let next = fromLine;
  let inFlight = fromLine;
  try {
    const total = await check(client, file, template, fromLine);
    if (!total) note(`The input is empty${fromLine > 1 ? ` from line ${fromLine} on` : ""}.`);
    let stored = 0;
    let interrupted = false;
    // The batch in flight is seen through, so that the line to go on from is known.
    onStopSignal((again) => {
      if (again) process.exit(1);
      interrupted = true;
    });
    const most = atomic ? { lines: Infinity, bytes: Infinity } : { lines: batchSize, bytes: batchBytes };
    for await (const lines of readLines(file, fromLine, most)) {
      if (interrupted) throw new Failure("Interrupted");
      inFlight = lines.at(-1)?.number ?? next;
      const results = await client.enqueueMany(itemsOf(lines, template));
      for (const [i, { id, outcome, limit }] of results.entries()) {
        tally[outcome]++;
        tally.firstId ??= id;
        if (limit) note(`Line ${lines[i]?.number} was rejected by the job's ${limit}`);
      }
      next = inFlight + 1;
      stored += lines.length;
      note(`Done ${number(stored)} of ${number(total)}, to line ${inFlight}`);
    }
    return tally;
  } catch (error) {
    const inDoubt = (error as { code?: unknown } | null)?.code === "unknown_outcome";
    const details = next > fromLine ? [`Lines ${fromLine} to ${next - 1} are stored.`] : [];
    if (inDoubt)
      details.push(`Lines ${next} to ${inFlight} are either all stored or not at all. Look before you go on.`);
    else details.push(next > fromLine ? `Go on with --from-line ${next}.` : "Nothing was stored.");
    throw new Failure(messageOf(error), details);
  } finally {
    await file.close();
  }
}
