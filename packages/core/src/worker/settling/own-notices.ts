import type { Backend } from "../../backend/backend.js";
import type { ClaimRef } from "../../backend/job.js";
import { Loop } from "../../support/loop.js";

const largestBatch = 1000;

/** The notices that this worker has taken. It removes those whose hooks have returned, and keeps trying until it has. */
export class OwnNotices {
  /** The tokens of notices that unanswered writes may have given it. */
  readonly doubted = new Set<string>();
  readonly #done: (ClaimRef & { onRemoved(): void })[] = [];
  readonly #loop: Loop;
  #stopped = false;

  constructor(
    private readonly backend: Backend,
    private readonly chores: Set<Promise<void>>,
    private readonly onError: (error: unknown) => void,
  ) {
    this.#loop = new Loop(() => this.#remove(), onError, 1000);
  }

  /** A stop waits for both, or another worker would call the hook again. */
  removeAfter(hooks: Promise<unknown>, { id, token }: ClaimRef): void {
    const chore = hooks.then(() => this.#removed({ id, token })).then(() => void this.chores.delete(chore));
    this.chores.add(chore);
  }

  stop(): Promise<void> {
    this.#stopped = true;
    return this.#loop.stop();
  }

  #removed(notice: ClaimRef): Promise<void> {
    // A hook can outlast its worker's stop, and an abandoned job can fail after it.
    if (this.#stopped) return this.backend.apart((own) => own.removeFailures([notice])).catch(this.onError);
    return new Promise((onRemoved) => {
      this.#done.push({ ...notice, onRemoved });
      this.#loop.wake();
    });
  }

  async #remove(): Promise<number> {
    const batch = this.#done.slice(0, largestBatch);
    if (!batch.length) return Infinity;
    await this.backend.removeFailures(batch.map(({ id, token }) => ({ id, token })));
    for (const { onRemoved } of this.#done.splice(0, batch.length)) onRemoved();
    return this.#done.length ? 0 : Infinity;
  }
}
