import { createReadStream, openSync, readdirSync, writeSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

/** Gives a function that records an event. It writes at once, so that SIGKILL loses nothing that was recorded. */
export function openJournal(folder, name) {
  const file = openSync(join(folder, `${name}.ndjson`), "a");
  return (event) => void writeSync(file, `${JSON.stringify(event)}\n`);
}

export async function readJournals(folder) {
  const events = [];
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".ndjson"))) {
    for await (const line of createInterface({ input: createReadStream(join(folder, name)) })) {
      // SIGKILL can cut a long write short. Events are flat, so only a whole one ends in a brace.
      if (line.endsWith("}")) events.push(JSON.parse(line));
    }
  }
  return events;
}
