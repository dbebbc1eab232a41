import type { InboxEntry, InboxRow, InboxText } from "../backend/inbox.js";
import type { Change, EnqueueResult, JobRow, NewJob } from "../backend/job.js";
import { newRow } from "./new-row.js";
import { failedUnseen } from "./transitions.js";

/** How many characters are read, and kept, of a text that is too large. */
export const inboxExcerpt = 4096;
export const maxInboxOptionsBytes = 16_384;

const sameText = (a: InboxText | null, b: InboxText | null) => a?.bytes === b?.bytes && a?.text === b?.text;

export const isSameInboxRow = (a: InboxRow, b: InboxRow) =>
  a.name === b.name && sameText(a.payload, b.payload) && sameText(a.options, b.options);

/** The jobs to create for these entries. */
export const acceptedOf = (entries: InboxEntry[]): NewJob[] =>
  entries.filter(({ problem }) => problem === undefined).map(({ job }) => job);

/**
 * A job that fails as it is stored. Insert `row`, then write `change`. The row only draws an id: it has nothing that
 * could disturb another job, or that the database may have just refused.
 */
export interface Refusal {
  row: JobRow;
  change(id: string): Change;
}

function refusal({ row: source, job }: InboxEntry, problem: string, now: number): Refusal {
  const held = (one: NewJob): JobRow => ({ ...newRow(one, now), stage: "held", wakeAt: null });
  const keyless = { strand: null, singleton: null, concurrencyKey: null, settings: {} };
  const row = held({ ...job, ...keyless, queue: "default", tag: job.name, priority: 0, payload: "" });
  const options = source.options ? `\nIts options were: ${source.options.text}` : "";
  const message = `Inbox row ${source.id} was refused. ${problem}${options}`;
  return {
    row,
    change: (id) => ({
      // The failed job has its keys, so that they apply if it is retried.
      ...failedUnseen({ ...held(job), id, position: id }, "InboxError", message, now),
      before: { ...row, id, position: id },
      payload: job.payload,
    }),
  };
}

/** The entries that have a problem, or that an enqueue limit rejected. `results` are those of `acceptedOf(entries)`. */
export function refusalsOf(entries: InboxEntry[], results: EnqueueResult[], now: number): Refusal[] {
  let next = 0;
  return entries.flatMap((entry) => {
    if (entry.problem !== undefined) return refusal(entry, entry.problem, now);
    const limit = results[next++]?.limit;
    return limit ? refusal(entry, `Its concurrency key has reached its ${limit}`, now) : [];
  });
}
