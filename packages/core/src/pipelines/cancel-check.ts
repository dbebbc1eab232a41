import type { PipelineStore } from "../backend/pipelines.js";

/** Reads, without a lock, whether a pipeline is cancelled. Steps that start together share a read. */
export class CancelCheck {
  /** Only a read that has yet to begin: one under way may have missed the cancel. */
  #next: { ids: Set<string>; cancelled: Promise<Set<string>> } | undefined;

  constructor(private readonly store: PipelineStore) {}

  /** Also says `false` if the store did not answer, which must not cost the step an attempt. */
  mayRun(id: string): Promise<boolean> {
    if (!this.#next) {
      const ids = new Set<string>();
      this.#next = { ids, cancelled: this.#read(ids).catch(() => ids) };
    }
    this.#next.ids.add(id);
    return this.#next.cancelled.then((cancelled) => !cancelled.has(id));
  }

  async #read(ids: Set<string>): Promise<Set<string>> {
    await new Promise(process.nextTick);
    this.#next = undefined;
    return new Set(await this.store.cancelledAmong([...ids]));
  }
}
