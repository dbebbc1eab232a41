import type { EnqueueResult, NewJob } from "../backend/job.js";
import { RefusedError, ValidationError } from "../errors.js";

interface Request {
  job: NewJob;
  resolve(result: EnqueueResult): void;
  reject(error: unknown): void;
}

const largestBatch = 1000;

/** Lets concurrent enqueues share a statement and a commit. One write is in flight at a time, which keeps their order. */
export class EnqueueBatcher {
  #waiting: Request[] = [];
  #flushing: Promise<void> | undefined;

  constructor(
    private readonly store: (jobs: NewJob[]) => Promise<EnqueueResult[]>,
    private readonly onIdle?: () => void,
  ) {}

  add(job: NewJob): Promise<EnqueueResult> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ job, resolve, reject });
      this.#flushing ??= this.#flush();
    });
  }

  async idle(): Promise<void> {
    await this.#flushing;
  }

  async #flush() {
    for (;;) {
      // Callers that the last write released, or that are in this same turn, get to join first.
      await new Promise((resolve) => process.nextTick(resolve));
      if (!this.#waiting.length) break;
      await this.#write(this.#waiting.splice(0, largestBatch));
    }
    this.#flushing = undefined;
    this.onIdle?.();
  }

  async #write(batch: Request[]): Promise<void> {
    try {
      const results = await this.store(batch.map((request) => request.job));
      for (const [i, request] of batch.entries()) request.resolve(results[i] as EnqueueResult);
    } catch (error) {
      // Only these say that nothing was stored. After any other, writing the batch again might double it.
      const oneMayBeBad = error instanceof ValidationError || error instanceof RefusedError;
      if (batch.length === 1 || !oneMayBeBad) {
        for (const request of batch) request.reject(error);
        return;
      }
      await this.#write(batch.slice(0, batch.length >> 1));
      await this.#write(batch.slice(batch.length >> 1));
    }
  }
}
