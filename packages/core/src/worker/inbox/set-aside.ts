import type { InboxEntry } from "../../backend/inbox.js";
import { guardsOf } from "../../policy/enqueue.js";
import { compareIds } from "../../policy/stages.js";

/** Every read has to step over them, so with this many the rows behind wait too. */
const mostRows = 10_000;

/** The keys for which the order of enqueues makes a difference. */
function keysOf({ job, problem, misfit }: InboxEntry): string[] {
  if (problem !== undefined && !misfit) return [];
  const { singletons, limited, idempotent = [] } = guardsOf([job]);
  return [
    ...(job.strand === null ? [] : [`strand ${job.strand}`]),
    ...singletons.map((key) => `singleton ${key}`),
    ...limited.map((key) => `limit ${key}`),
    ...idempotent.map((key) => `idempotency ${key}`),
  ];
}

/** Rows that cannot move for now, with the later rows that share a key with them and so must not overtake them. */
export class SetAside {
  readonly ids: string[] = [];
  /** The earliest row of each key. */
  readonly #keys = new Map<string, string>();
  #since = 0;
  #spent = 0;

  get full(): boolean {
    return this.ids.length >= mostRows;
  }

  /** Milliseconds until they are worth another try. The longer it took to find them, the longer that is. */
  get rest(): number {
    return this.ids.length ? this.#since + 200 + Math.min(4 * this.#spent, 5000) - performance.now() : Infinity;
  }

  add(entry: InboxEntry): void {
    if (!this.ids.length) this.#since = performance.now();
    this.ids.push(entry.row.id);
    for (const key of keysOf(entry)) if (!this.#isBehind(entry, key)) this.#keys.set(key, entry.row.id);
  }

  /** Sets aside the entries that are `stuck` or must follow one that is, and gives the others. */
  sift(entries: InboxEntry[], stuck?: (entry: InboxEntry) => boolean): InboxEntry[] {
    return entries.filter((entry) => {
      const waits = stuck?.(entry) || (this.#keys.size > 0 && keysOf(entry).some((key) => this.#isBehind(entry, key)));
      if (waits) this.add(entry);
      return !waits;
    });
  }

  noteCost(ms: number): void {
    this.#spent += ms;
  }

  #isBehind({ row }: InboxEntry, key: string): boolean {
    return compareIds(row.id, this.#keys.get(key) ?? row.id) > 0;
  }
}
