import type { Schedule, ScheduleStore } from "../../backend/schedules.js";
import { fireSchedule } from "../../schedules/fire.js";
import { fewAtOnce, pageSize } from "../../schedules/pacing.js";
import { Loop } from "../../support/loop.js";
import { within } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import { ScheduleRewinder } from "./schedule-rewinder.js";

/** A firing that takes longer is left to finish by itself: it may be waiting for an application's transaction. */
const patience = 100;

/** Having lost this many of a page's schedules to other workers, a worker leaves the rest to them for a while. */
const mostLosses = 6;

/** One pass over all that was due at a moment. It keeps that moment, so a slot is not missed for being late in line. */
interface Round {
  now: number;
  /** By `performance.now()`. */
  began: number;
  /** How often it has given way to other workers. */
  pauses: number;
}

interface Failure {
  revision: string;
  count: number;
  /** By `performance.now()`. */
  retryAt: number;
}

/** Fires the schedules that are due, a page at a time and the longest due first. Every worker does; none leads. */
export class Scheduler {
  readonly #loop: Loop;
  readonly #rewinder: ScheduleRewinder;
  readonly #firing = new Map<string, Promise<unknown>>();
  readonly #failures = new Map<string, Failure>();
  #round: Round | undefined;
  #restUntil = 0;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;

  constructor(
    private readonly worker: WorkerContext,
    /** Asks for a new `see`, because the next slot's time may have changed. */
    private readonly onMoved: () => void,
  ) {
    this.#rewinder = new ScheduleRewinder(worker, onMoved);
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => {
        this.#round = undefined;
        worker.events.report(error, "Could not read the schedules");
        this.#lookAgainIn(1000);
      },
      1000,
    );
  }

  get idle() {
    return !this.#round && !this.#firing.size && this.#rewinder.idle;
  }

  /** Takes what every `peek` found: the database's time, and the earliest slot of any schedule. */
  see(now: number, scheduleAt: number | null): void {
    if (scheduleAt === null) return;
    this.#rewinder.see(now);
    if (this.#round) {
      // The clock may have been put back.
      this.#round.now = Math.min(this.#round.now, now);
    } else if (scheduleAt > now) this.#failures.clear();
    else if (performance.now() < this.#restUntil) this.#lookAgainIn(this.#restUntil - performance.now());
    else {
      this.#round = { now, began: performance.now(), pauses: 0 };
      this.#loop.wake();
    }
  }

  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await Promise.all([this.#loop.stop(), this.#rewinder.stop()]);
    await Promise.all(this.#firing.values());
  }

  /** How many schedules are due, but wait or have failed. They stay at the head of every page. */
  get #stuck() {
    return this.#firing.size + this.#failures.size;
  }

  async #turn(): Promise<number> {
    const round = this.#round;
    if (!round) return Infinity;
    const store = this.worker.backend.schedules as ScheduleStore;
    // Twice, so that at least half of what is read is new, however many are stuck.
    const limit = pageSize + 2 * this.#stuck;
    const due = await store.list({ dueBy: round.now, limit });
    const more = due.length === limit;
    const ready = due.filter((schedule) => this.#mayFire(schedule, round));
    let losses = 0;
    const outrun = () => more && losses >= mostLosses;
    await fewAtOnce(
      ready,
      async (schedule) => {
        // The clock may have been put back since the page was read.
        if ((schedule.nextAt as number) > round.now) return;
        const firing = this.#fire(schedule, round.now, () => losses++);
        if (!(await within(patience, firing))) void firing.then(() => this.#lookAgainIn(0));
      },
      () => !this.#stopped && !outrun(),
    );
    if (outrun()) return Math.min(2000, 100 * 2 ** round.pauses++) * (0.5 + Math.random());
    if (more && ready.length) return 0;
    this.#endRound(round, due);
    return Infinity;
  }

  #mayFire({ name, revision }: Schedule, round: Round): boolean {
    const failure = this.#failures.get(name);
    return !this.#firing.has(name) && !(failure?.revision === revision && failure.retryAt > round.began);
  }

  #fire(schedule: Schedule, now: number, onLost: () => void): Promise<unknown> {
    const { name, revision } = schedule;
    const firing = fireSchedule(this.worker.backend, schedule, now, this.worker.config)
      .then(
        (won) => {
          this.#failures.delete(name);
          if (!won) onLost();
        },
        (error) => {
          const count = (this.#failures.get(name)?.count ?? 0) + 1;
          const retryAt = performance.now() + Math.min(30_000, 125 * 2 ** count);
          this.#failures.set(name, { revision, count, retryAt });
          this.worker.events.report(error, `Could not fire the schedule ${JSON.stringify(name)}`);
        },
      )
      .finally(() => this.#firing.delete(name));
    this.#firing.set(name, firing);
    return firing;
  }

  #endRound({ now, began }: Round, lastPage: Schedule[]) {
    const stillDue = new Set(lastPage.map(({ name }) => name));
    for (const name of this.#failures.keys()) if (!stillDue.has(name)) this.#failures.delete(name);
    this.#round = undefined;
    // Each round reads the stuck ones again, so the more there are, the longer the rest between rounds.
    this.#restUntil = performance.now() + Math.floor(this.#stuck / 10);
    if (lastPage.length > this.#stuck || !this.#stuck) this.onMoved();
    // A stuck schedule hides the others' next slot from `peek`. Slots fall on whole seconds.
    if (this.#stuck) this.#lookAgainIn(Math.max(0, began + 1000 - (now % 1000) - performance.now()) + 2);
  }

  #lookAgainIn(ms: number) {
    clearTimeout(this.#timer);
    if (!this.#stopped) this.#timer = setTimeout(this.onMoved, ms);
  }
}
