import { maxCrashesOf } from "../policy/defaults.js";
import type { Lane } from "./lane.js";
import type { Holding, Shift } from "./shift.js";

/** A job that may be what kills the process. */
export interface Suspect {
  shift: Shift;
  lane: Lane;
  holding: Holding;
  hasRoom(): boolean;
  start(): void;
  giveBack(): void;
}

export const onLastCrash = ({ crashes, settings }: Holding["claim"]) => crashes + 1 >= maxCrashesOf(settings);

/**
 * Suspects run one at a time, and one that the next crash would fail runs with nothing beside it, so that it is never
 * failed for what another job did.
 */
class Quarantine {
  /** For each worker, what to call when its other jobs may start again. */
  readonly #workers = new Map<Shift, () => void>();
  #waiting: Suspect[] = [];
  #running: Suspect | undefined;
  #timer: NodeJS.Timeout | undefined;
  #overdue = false;
  /** Set while the running suspect keeps other lanes back. It may be waiting for one of their jobs, so that ends. */
  #stopsAll: NodeJS.Timeout | undefined;

  get occupied(): boolean {
    return this.#running !== undefined;
  }

  /** Whether the lane may start no job. */
  stops(lane: Lane): boolean {
    const first = this.#running ?? this.#waiting[0];
    if (!first || !onLastCrash(first.holding.claim)) return false;
    return first.lane === lane || !this.#running || this.#stopsAll !== undefined;
  }

  /** Whether that worker is in this process. */
  hasWorker(id: string): boolean {
    return [...this.#workers.keys()].some((shift) => shift.id === id);
  }

  join(shift: Shift, resume: () => void): void {
    this.#workers.set(shift, resume);
  }

  leave(shift: Shift): void {
    this.#workers.delete(shift);
    this.shed(shift);
  }

  add(suspect: Suspect): void {
    this.#waiting.push(suspect);
    this.#watch();
    this.review();
  }

  /** Starts the next suspect if its turn has come. */
  review(): void {
    const last = this.#running;
    // A job's turn lasts until its outcome is stored, since until then a crash would still be blamed on it.
    if (last && this.#workers.has(last.shift) && last.shift.holdings.has(last.holding)) return;
    const next = this.#waiting[0];
    if (!last && !next) return;
    this.#running = undefined;
    clearTimeout(this.#stopsAll);
    if (next?.hasRoom() && (!onLastCrash(next.holding.claim) || this.#overdue || this.#nothingRuns())) {
      this.#running = this.#waiting.shift();
      this.#stopsAll = setTimeout(() => {
        this.#stopsAll = undefined;
        this.#resume();
      }, next.shift.config.lease);
      this.#watch(true);
      next.start();
    } else if (last) {
      this.#watch(true);
    }
    if (last) this.#resume();
  }

  /** Gives back the suspects that are waiting: all, or those of one worker. */
  shed(shift?: Shift): void {
    const leaving = this.#waiting.filter((suspect) => suspect.shift === (shift ?? suspect.shift));
    this.#waiting = this.#waiting.filter((suspect) => !leaving.includes(suspect));
    for (const suspect of leaving) suspect.giveBack();
    if (leaving.length) this.#watch(true);
    this.review();
    if (leaving.length) this.#resume();
  }

  #nothingRuns(): boolean {
    return [...this.#workers.keys()].every(({ executions }) => !executions.size);
  }

  #resume() {
    for (const resume of this.#workers.values()) resume();
  }

  /** Neighbours that never end must not keep a job waiting for ever, and neither may a suspect that runs for long. */
  #watch(restart = false) {
    if (restart) {
      clearTimeout(this.#timer);
      this.#timer = undefined;
      this.#overdue = false;
    }
    const [next] = this.#waiting;
    if (!next) return;
    this.#timer ??= setTimeout(() => {
      this.#overdue = true;
      this.review();
      if (this.#waiting[0] === next) this.shed();
    }, next.shift.config.lease);
  }
}

/** One for all workers and kinds of job, because they all die with the process. */
export const quarantine = new Quarantine();
