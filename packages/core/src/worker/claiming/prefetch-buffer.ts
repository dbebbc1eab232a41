import type { HeldClaim } from "../held-claim.js";

/** The buffer has stalled unless half its jobs start within this many milliseconds, and all within twice that. */
const longestWait = 500;

/** Jobs that are claimed and have no slot yet, in claim order. */
export class PrefetchBuffer {
  #jobs: HeldClaim[] = [];
  #next = 0;
  #timer: NodeJS.Timeout | undefined;

  constructor(private readonly onStall: () => void) {}

  get size(): number {
    return this.#jobs.length - this.#next;
  }

  add(claimed: HeldClaim[]): void {
    this.#jobs = this.#jobs.slice(this.#next).concat(claimed);
    this.#next = 0;
  }

  take(): HeldClaim {
    const held = this.#jobs[this.#next] as HeldClaim;
    // The buffer must not keep the payload of a job that is done.
    this.#jobs[this.#next++] = undefined as never;
    return held;
  }

  takeAll(): HeldClaim[] {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#jobs.splice(this.#next);
  }

  /** Calls `onStall` if the jobs that are here now do not start soon. */
  watch(last = this.#jobs.at(-1) as HeldClaim, waiting = this.size): void {
    if (this.#timer || !this.size) return;
    this.#timer = setTimeout(() => {
      this.#timer = undefined;
      const left = Math.max(0, this.#jobs.indexOf(last, this.#next) + 1 - this.#next);
      if (!left) return this.watch();
      // On a busy machine, giving back jobs that are about to start would only make it busier.
      if (left <= waiting / 2) return this.watch(last, 0);
      this.onStall();
    }, longestWait);
  }
}
