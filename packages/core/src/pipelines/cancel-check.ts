import type { PipelineStore } from "../backend/optional.js";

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
    const { store } = this;
    await new Promise(process.nextTick);
    this.#next = undefined;
    if (store.cancelledAmong) return new Set(await store.cancelledAmong([...ids]));
    const found = await Promise.all(Array.from(ids, (id) => store.list({ id, status: "cancelled", limit: 1 })));
    return new Set(found.flat().map((pipeline) => pipeline.id));
  }
}
