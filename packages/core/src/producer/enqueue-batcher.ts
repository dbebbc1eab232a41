import { RefusedError, ValidationError } from "../errors.js";

export interface Request<Item, Result> {
  item: Item;
  resolve(result: Result): void;
  reject(error: unknown): void;
}

const largestBatch = 1000;

/** Lets concurrent enqueues share a statement and a commit. One write is in flight at a time, which keeps their order. */
export class EnqueueBatcher<Item, Result> {
  #waiting: Request<Item, Result>[] = [];
  #flushing: Promise<void> | undefined;

  constructor(
    private readonly store: (items: Item[]) => Promise<Result[]>,
    private readonly onIdle?: () => void,
  ) {}

  add(item: Item): Promise<Result> {
    return new Promise((resolve, reject) => this.push({ item, resolve, reject }));
  }

  push(request: Request<Item, Result>) {
    this.#waiting.push(request);
    this.#flushing ??= this.#flush();
  }

  /** Makes an unused batcher begin with a write of another kind, which all that is added later will follow. */
  beginWith(batch: Request<Item, Result>[], store: (items: Item[]) => Promise<Result[]>) {
    this.#flushing = this.write(batch, store).then(() => this.#flush());
  }

  async idle(): Promise<void> {
    await this.#flushing;
  }

  async #flush() {
    for (;;) {
      await this.gather();
      if (!this.#waiting.length) break;
      await this.write(this.#waiting.splice(0, largestBatch));
    }
    this.#flushing = undefined;
    this.onIdle?.();
  }

  /** Callers that the last write released, or that are in this same turn, get to join first. */
  protected gather(): Promise<void> {
    return new Promise((resolve) => process.nextTick(resolve));
  }

  protected async write(batch: Request<Item, Result>[], store = this.store): Promise<void> {
    const began = performance.now();
    try {
      const results = await store(batch.map((request) => request.item));
      for (const [i, request] of batch.entries()) request.resolve(results[i] as Result);
    } catch (error) {
      // Only these say that nothing was stored. After any other, writing the batch again might double it.
      const oneMayBeBad = error instanceof ValidationError || error instanceof RefusedError;
      if (batch.length === 1 || !oneMayBeBad) return this.fail(batch, error, began);
      await this.write(batch.slice(0, batch.length >> 1));
      await this.write(batch.slice(batch.length >> 1));
    }
  }

  protected fail(batch: Request<Item, Result>[], error: unknown, _began: number) {
    for (const request of batch) request.reject(error);
  }
}
