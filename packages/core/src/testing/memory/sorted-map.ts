import type { Span } from "@strandwork/core/backend";

const longestRun = 512;

/** The first index at which `isBefore` no longer holds. */
function search<T>(items: T[], isBefore: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** A map that can be read in key order. The keys are kept in short runs, so that a change moves few of them. */
export class SortedMap<T> {
  readonly #values = new Map<string, T>();
  readonly #runs: string[][] = [[]];

  get(key: string): T | undefined {
    return this.#values.get(key);
  }

  /** The run in which the key belongs, and its index there. */
  #locate(key: string): [run: number, index: number] {
    const run = Math.max(0, search(this.#runs, (keys) => (keys[0] ?? "") <= key) - 1);
    return [run, search(this.#runs[run] as string[], (other) => other < key)];
  }

  /** `undefined` deletes. */
  set(key: string, value: T | undefined): void {
    const had = this.#values.has(key);
    if (value === undefined) this.#values.delete(key);
    else this.#values.set(key, value);
    if (had === (value !== undefined)) return;
    const [run, index] = this.#locate(key);
    const keys = this.#runs[run] as string[];
    keys.splice(index, Number(had), ...(had ? [] : [key]));
    if (keys.length > longestRun) this.#runs.splice(run + 1, 0, keys.splice(longestRun / 2));
    if (!keys.length && this.#runs.length > 1) this.#runs.splice(run, 1);
  }

  *scan({ start, end, descending }: Span): Iterable<T> {
    const step = descending ? -1 : 1;
    let [run, index] = this.#locate(descending ? end : start);
    if (descending) index--;
    for (let keys = this.#runs[run]; keys; keys = this.#runs[run]) {
      for (let key = keys[index]; key !== undefined; key = keys[index]) {
        if (key < start || key >= end) return;
        yield this.#values.get(key) as T;
        index += step;
      }
      run += step;
      index = descending ? (this.#runs[run]?.length ?? 0) - 1 : 0;
    }
  }
}
