import type { PipelineStore } from "../backend/optional.js";

/** Reads, without a lock, whether a pipeline is cancelled. Steps that start together share a read. */
export class CancelCheck {
  /** Only reads that have yet to begin: one under way may have missed the cancel. */
  readonly #next = new Map<string, Promise<boolean>>();

  constructor(private readonly store: PipelineStore) {}

  /** Also says `false` if the store did not answer, which must not cost the step an attempt. */
  mayRun(id: string): Promise<boolean> {
    const answer = this.#next.get(id) ?? this.#read(id).catch(() => false);
    this.#next.set(id, answer);
    return answer;
  }

  async #read(id: string): Promise<boolean> {
    await new Promise(process.nextTick);
    this.#next.delete(id);
    return (await this.store.list({ id, status: "cancelled", limit: 1 })).length === 0;
  }
}
