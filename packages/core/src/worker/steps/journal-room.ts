import type { Journal } from "../../backend/job.js";
import { mostStepBytes } from "./limits.js";

/** Format 2 did not store the size, so there any journal that may be large counts as the largest. */
export const bytesOf = ({ bytes, swept }: Journal) => bytes ?? (swept ? mostStepBytes : 0);

/** Keeps the journals that a worker has read within `maxHeldBytes`. One alone may be larger. */
export class JournalRoom {
  #used = 0;
  readonly #waiting = new Set<{ bytes: number; enter(): void }>();

  constructor(private readonly maxBytes: number) {}

  /** Calls `enter` once there is room, in the order of asking. Gives a function that frees the room, or gives up the wait. */
  take(bytes: number, enter: () => void): () => void {
    const taker = { bytes, enter };
    this.#waiting.add(taker);
    queueMicrotask(() => this.#admit());
    return () => {
      if (!this.#waiting.delete(taker)) this.#used -= bytes;
      this.#admit();
    };
  }

  #admit() {
    for (const taker of this.#waiting) {
      if (this.#used && this.#used + taker.bytes > this.maxBytes) return;
      this.#waiting.delete(taker);
      this.#used += taker.bytes;
      taker.enter();
    }
  }
}
