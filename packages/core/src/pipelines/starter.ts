import type { PipelineStart, PipelineStarted, PipelineStore } from "../backend/pipelines.js";
import { EnqueueBatcher } from "../producer/enqueue-batcher.js";
import { KeyedBatcher } from "../producer/keyed-batcher.js";

/** Stores the starts of pipelines. Concurrent ones share a write, as enqueues do. */
export class Starter {
  readonly #keyless = new EnqueueBatcher<PipelineStart, PipelineStarted>((starts) => this.store.start(starts));
  readonly #keyed = new KeyedBatcher<PipelineStart, PipelineStarted>({
    laneOf: (start) => start.idempotency?.key as string,
    write: (starts, options) => this.store.start(starts, undefined, options),
  });

  constructor(private readonly store: PipelineStore) {}

  start(start: PipelineStart, tx: unknown): Promise<PipelineStarted> {
    if (tx) return this.store.start([start], tx).then(([started]) => started as PipelineStarted);
    return (start.idempotency ? this.#keyed : this.#keyless).add(start);
  }
}
