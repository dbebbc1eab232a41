import { maxCrashesOf } from "../policy/defaults.js";
import type { Roster } from "./roster.js";
import type { Holding } from "./shift.js";

const onLastCrash = (holding: Holding | undefined) =>
  holding !== undefined && holding.claim.crashes + 1 >= maxCrashesOf(holding.claim.settings);

/**
 * Holds the jobs that may be what kills the process. They run one at a time, and one that the next crash would fail
 * runs with nothing beside it, so that it is never failed for what another job did.
 */
export class Quarantine {
  #waiting: Holding[] = [];
  #running: Holding | undefined;
  #timer: NodeJS.Timeout | undefined;
  #overdue = false;

  constructor(
    private readonly patience: number,
    private readonly giveBack: (holdings: Holding[]) => void,
    private readonly onOverdue: () => void,
  ) {}

  /** No other job may start. */
  get exclusive(): boolean {
    return onLastCrash(this.#running ?? this.#waiting[0]);
  }

  add(holding: Holding) {
    this.#waiting.push(holding);
    this.#watch();
  }

  /** `running` is how many jobs the worker has under way. */
  hasNext(running: number): boolean {
    return this.#waiting.length > 0 && !this.#running && (!this.exclusive || running === 0 || this.#overdue);
  }

  next(): Holding {
    this.#running = this.#waiting.shift() as Holding;
    this.#watch(true);
    return this.#running;
  }

  /** A job's turn lasts until its outcome is stored, since until then a crash would still be blamed on it. */
  review(held: Roster<Holding>): boolean {
    if (!this.#running || held.has(this.#running)) return false;
    this.#running = undefined;
    this.#watch(true);
    return true;
  }

  shed() {
    this.giveBack(this.#waiting.splice(0));
    this.#watch(true);
  }

  /** Neighbours that never end must not keep a job waiting for ever, and neither may a suspect that runs for long. */
  #watch(restart = false) {
    if (restart) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#overdue = false;
    }
    if (!this.#waiting.length) return;
    this.#timer ??= setTimeout(() => {
      if (this.#running) return this.shed();
      this.#overdue = true;
      this.onOverdue();
    }, this.patience);
  }
}
