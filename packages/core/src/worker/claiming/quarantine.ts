import { maxCrashesOf } from "../../policy/defaults.js";
import type { WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";
import type { Fetcher } from "./fetcher.js";

/** A job that may be what kills the process. */
export interface Suspect {
  worker: WorkerContext;
  fetcher: Fetcher;
  held: HeldClaim;
  hasRoom(): boolean;
  start(): void;
  giveBack(): void;
}

export const onLastCrash = ({ crashes, settings }: HeldClaim["claim"]) => crashes + 1 >= maxCrashesOf(settings);

/**
 * Suspects run one at a time, and one that the next crash would fail runs with nothing beside it, so that it is never
 * failed for what another job did.
 */
class Quarantine {
  /** For each worker, what to call when its other jobs may start again. */
  readonly #workers = new Map<WorkerContext, () => void>();
  #waiting: Suspect[] = [];
  #running: Suspect | undefined;
  #timer: NodeJS.Timeout | undefined;
  #overdue = false;
  /** Set while the running suspect keeps other fetchers back. It may be waiting for one of their jobs, so that ends. */
  #stopsAll: NodeJS.Timeout | undefined;

  get occupied(): boolean {
    return this.#running !== undefined;
  }

  /** Whether the fetcher may start no job. */
  stops(fetcher: Fetcher): boolean {
    const first = this.#running ?? this.#waiting[0];
    if (!first || !onLastCrash(first.held.claim)) return false;
    return first.fetcher === fetcher || !this.#running || this.#stopsAll !== undefined;
  }

  /** Whether that worker is in this process. */
  hasWorker(id: string): boolean {
    return [...this.#workers.keys()].some((worker) => worker.id === id);
  }

  join(worker: WorkerContext, resume: () => void): void {
    this.#workers.set(worker, resume);
  }

  leave(worker: WorkerContext): void {
    this.#workers.delete(worker);
    this.shed(worker);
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
    if (last && this.#workers.has(last.worker) && last.worker.heldClaims.has(last.held)) return;
    const next = this.#waiting[0];
    if (!last && !next) return;
    this.#running = undefined;
    clearTimeout(this.#stopsAll);
    if (next?.hasRoom() && (!onLastCrash(next.held.claim) || this.#overdue || this.#nothingRuns())) {
      this.#running = this.#waiting.shift();
      this.#stopsAll = setTimeout(() => {
        this.#stopsAll = undefined;
        this.#resume();
      }, next.worker.config.lease);
      this.#watch(true);
      next.start();
    } else if (last) {
      this.#watch(true);
    }
    if (last) this.#resume();
  }

  /** Gives back the suspects that are waiting: all, or those of one worker. */
  shed(worker?: WorkerContext): void {
    const leaving = this.#waiting.filter((suspect) => suspect.worker === (worker ?? suspect.worker));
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
    }, next.worker.config.lease);
  }
}

/** One for all workers and kinds of job, because they all die with the process. */
export const quarantine = new Quarantine();
