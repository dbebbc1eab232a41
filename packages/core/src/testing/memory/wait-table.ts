import type { Wait } from "@strandwork/core/backend";
import { IndexedTable } from "./indexed-table.js";

/** Waits by name, by event and by journal. */
export class WaitTable {
  readonly #byEvent = new IndexedTable<Wait>("event");
  readonly #byJournal = new IndexedTable<Wait>("journal");

  get(name: string): Wait | undefined {
    return this.#byEvent.get(name);
  }

  ofEvent(key: string): Wait[] {
    return this.#byEvent.with(key);
  }

  ofJournal(journal: string): Wait[] {
    return this.#byJournal.with(journal);
  }

  set(wait: Wait): void {
    for (const index of [this.#byEvent, this.#byJournal]) index.put(wait.name, wait);
  }

  delete(name: string): void {
    for (const index of [this.#byEvent, this.#byJournal]) index.remove(name);
  }
}
