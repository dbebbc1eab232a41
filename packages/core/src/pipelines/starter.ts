import type { WriteOptions } from "../backend/job.js";
import type { PipelineStart, PipelineStarted, PipelineStore } from "../backend/optional.js";
import { EnqueueBatcher } from "../producer/enqueue-batcher.js";
import { KeyedBatcher } from "../producer/keyed-batcher.js";
import { repeatIfInDoubt } from "../producer/repeat.js";

/** Stores the starts of pipelines. Concurrent ones share a write, as enqueues do. */
export class Starter {
  readonly #keyless = new EnqueueBatcher<PipelineStart, PipelineStarted>((starts) => this.#write(starts));
  readonly #keyed = new KeyedBatcher<PipelineStart, PipelineStarted>({
    laneOf: (start) => start.idempotency?.key as string,
    write: (starts, options) => this.#write(starts, options),
    shares: true,
  });

  constructor(private readonly store: PipelineStore) {}

  start(start: PipelineStart, tx: unknown): Promise<PipelineStarted> {
    if (tx) return this.#writeOne(start, tx);
    if (!this.store.startMany) return repeatIfInDoubt([start], () => this.#writeOne(start));
    return (start.idempotency ? this.#keyed : this.#keyless).add(start);
  }

  async #write(starts: PipelineStart[], options?: WriteOptions): Promise<PipelineStarted[]> {
    if (starts.length === 1 && !options) return [await this.#writeOne(starts[0] as PipelineStart)];
    return (this.store as Required<PipelineStore>).startMany(starts, options);
  }

  async #writeOne({ pipeline, first, idempotency }: PipelineStart, tx?: unknown): Promise<PipelineStarted> {
    if (!idempotency) return { id: await this.store.start(pipeline, first, tx) };
    return (this.store as Required<PipelineStore>).startOnce(pipeline, first, idempotency, tx);
  }
}
