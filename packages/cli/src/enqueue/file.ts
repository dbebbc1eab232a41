import type { Client } from "@strandwork/core";
import { Failure, messageOf } from "../failure.js";
import { giveUpAfter, onStopSignal } from "../signals.js";
import { note } from "../terminal/output.js";
import { number } from "../terminal/text.js";
import { batchBytes, batches, checkFitsInHeap } from "./batches.js";
import { check, itemsOf, type Template } from "./check.js";
import { openInput } from "./input.js";
import { type Line, longestLine, oneOnEachLine, readLines, startsArray } from "./lines.js";

export interface FileOptions {
  batchSize: number;
  atomic?: boolean;
  fromLine: number;
}

const patience = 10_000;

/** Reads the file twice: to check every line, and only then to store them. */
export async function enqueueFile(client: Client, path: string, template: Template, options: FileOptions) {
  const { atomic, batchSize, fromLine } = options;
  const { maxPayloadBytes } = client;
  const input = await openInput(path);
  const read = () => readLines(input.read(), fromLine, longestLine(maxPayloadBytes));
  const toItems = (lines: Line[]) => itemsOf(lines, template, maxPayloadBytes);
  const tally = { inserted: 0, updated: 0, dropped: 0, rejected: 0, firstId: null as string | null };
  let next = fromLine;
  let inFlight = fromLine - 1;

  function standing(inDoubt: boolean): string[] {
    const stored = next > fromLine ? [`Lines ${fromLine} to ${next - 1} are stored.`] : [];
    if (inDoubt) {
      return [...stored, `Lines ${next} to ${inFlight} are either all stored or not at all. Look before you go on.`];
    }
    return [...stored, next > fromLine ? `Go on with --from-line ${next}.` : "Nothing was stored."];
  }

  try {
    const total = await check(template.destination, read(), toItems);
    if (!total.lines) note(`The input is empty${fromLine > 1 ? ` from line ${fromLine} on` : ""}.`);
    const most = atomic ? { lines: Infinity, bytes: Infinity } : { lines: batchSize, bytes: batchBytes };
    checkFitsInHeap(total, most);
    let stored = 0;
    let interrupted = false;
    // The batch in flight is seen through, so that the line to go on from is known.
    onStopSignal((again) => {
      if (!again) note("Stopping after this batch. A second signal stops at once.");
      interrupted = true;
      giveUpAfter(again ? 0 : patience, () => standing(inFlight >= next));
    });
    for await (const lines of batches(read(), most)) {
      if (interrupted) throw new Failure("Interrupted");
      if (total.lines === 1 && lines.some(startsArray))
        note("The input is one array, so it makes one job.", oneOnEachLine);
      inFlight = lines.at(-1)?.number ?? next;
      const results = await template.destination.store(toItems(lines));
      for (const [i, { id, outcome, limit }] of results.entries()) {
        tally[outcome]++;
        tally.firstId ??= id;
        if (limit) note(`Line ${lines[i]?.number} was rejected by the job's ${limit}`);
      }
      next = inFlight + 1;
      stored += lines.length;
      note(`Done ${number(stored)} of ${number(total.lines)}, to line ${inFlight}`);
    }
    return { stored, tally };
  } catch (error) {
    const inDoubt = (error as { code?: unknown } | null)?.code === "unknown_outcome";
    throw new Failure(messageOf(error), [...(error instanceof Failure ? error.details : []), ...standing(inDoubt)]);
  } finally {
    await input.close();
  }
}
