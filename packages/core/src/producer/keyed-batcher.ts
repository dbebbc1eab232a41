import type { Idempotency, WriteOptions } from "../backend/job.js";
import { StrandworkError, UnknownOutcomeError } from "../errors.js";
import { EnqueueBatcher, type Request } from "./enqueue-batcher.js";
import { repeatAfter, repeatIfInDoubt } from "./repeat.js";

export interface KeyedWriter<Item, Result> {
  /** Equal for items that lock the same keys, their idempotency key included. */
  laneOf(item: Item): string;
  write(items: Item[], options?: WriteOptions): Promise<Result[]>;
}

const impatient = { impatient: true } as const;

/**
 * Batches writes that lock keys. Those of different keys share one write, which gives up at once if a key is held.
 * Each then goes to its key's own batcher, its lane, and may wait there without delaying the others.
 *
 * Every call comes through the shared queue, and leaves it for its lane if that is open. That keeps a key's order.
 */
export class KeyedBatcher<Item extends { idempotency?: Idempotency }, Result> extends EnqueueBatcher<Item, Result> {
  readonly #lanes = new Map<string, EnqueueBatcher<Item, Result>>();

  constructor(private readonly writer: KeyedWriter<Item, Result>) {
    super((items) => writer.write(items, impatient));
  }

  override async idle(): Promise<void> {
    await super.idle();
    await Promise.all([...this.#lanes.values()].map((lane) => lane.idle()));
  }

  protected override async write(batch: Request<Item, Result>[]): Promise<void> {
    // With no other key in sight, there is nobody to share with or to delay.
    if (!this.#lanes.size && this.#isOneLane(batch)) return this.#disperse(batch);
    const sharing: typeof batch = [];
    for (const request of batch) {
      const lane = this.#lanes.size ? this.#lanes.get(this.writer.laneOf(request.item)) : undefined;
      if (lane) lane.push(request);
      else sharing.push(request);
    }
    if (sharing.length) await super.write(sharing);
  }

  protected override fail(batch: Request<Item, Result>[], error: unknown, began: number) {
    if (error instanceof StrandworkError && error.code === "held") return this.#disperse(batch);
    if (!(error instanceof UnknownOutcomeError)) return super.fail(batch, error, began);
    const repeatable = new Map<string, typeof batch>();
    for (const request of batch) {
      const name = this.writer.laneOf(request.item);
      if (!request.item.idempotency) request.reject(error);
      else if (repeatable.has(name)) repeatable.get(name)?.push(request);
      else repeatable.set(name, [request]);
    }
    // In lanes, since the write that is in doubt may still hold their keys.
    for (const [name, requests] of repeatable)
      this.#lane(name).beginWith(requests, (items) => repeatAfter(error, began, items, () => this.writer.write(items)));
  }

  #isOneLane(batch: Request<Item, Result>[]): boolean {
    if (batch.length === 1) return true;
    const first = this.writer.laneOf((batch[0] as Request<Item, Result>).item);
    return batch.every(({ item }) => this.writer.laneOf(item) === first);
  }

  #disperse(batch: Request<Item, Result>[]) {
    for (const request of batch) this.#lane(this.writer.laneOf(request.item)).push(request);
  }

  #lane(name: string): EnqueueBatcher<Item, Result> {
    let lane = this.#lanes.get(name);
    if (!lane) {
      lane = new EnqueueBatcher(
        (items) => repeatIfInDoubt(items, () => this.writer.write(items)),
        () => this.#lanes.delete(name),
      );
      this.#lanes.set(name, lane);
    }
    return lane;
  }
}
