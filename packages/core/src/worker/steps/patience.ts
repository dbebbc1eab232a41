import type { Journal } from "./journal.js";
import type { PlainAwaits } from "./plain-awaits.js";

/**
 * How many milliseconds a handler gets for what it awaits other than steps. It must be bounded, because some promises
 * never settle, and others only once a wait has ended. A wrong guess costs time, and `wakeEarlySleeper` mends it.
 */
const patienceWith = { latest: 30_000, earlier: 1000 };

/** Tells a handler that has come to rest from one that is awaiting something of its own. */
export class Patience {
  /** Since when the handler has asked for nothing and been given nothing. */
  #since: number | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly lookAgain: (waited: number) => void,
  ) {}

  get waited(): number {
    return this.#since === undefined ? 0 : performance.now() - this.#since;
  }

  reset(): void {
    this.#since = undefined;
    clearTimeout(this.#timer);
  }

  /** If the handler may yet go on by itself, it says so, and calls `lookAgain` later. */
  lasts(awaits: PlainAwaits | undefined): boolean {
    const { head, execution } = this.journal;
    const awaiting = awaits?.awaiting;
    // The abort then takes its course.
    if (execution.abortCode) return awaiting === "latest";
    this.#since ??= performance.now();
    const { waited } = this;
    // A guess must not use up the job's timeout, which would fail a job that is only waiting.
    const timeout = execution.held.claim.settings.timeout ?? execution.task.spec.timeout ?? Infinity;
    const guess = Math.min(awaiting ? patienceWith[awaiting] : 0, (execution.startedAt + timeout - this.#since) / 2);
    const left = Math.max(guess, head?.patience ?? 0) - waited;
    clearTimeout(this.#timer);
    if (left < 1) return false;
    const pause = Math.min(left, 1 + waited / 2, execution.worker.config.pollInterval);
    this.#timer = setTimeout(() => this.lookAgain(this.waited), pause);
    return true;
  }
}
