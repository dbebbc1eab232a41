import type { ScheduleStore } from "../../backend/schedules.js";
import { fewAtOnce, pagesOf } from "../../schedules/pacing.js";
import { rewindSchedule } from "../../schedules/rewind.js";
import { Loop } from "../../support/loop.js";
import type { WorkerContext } from "../context.js";

/** The pause between checks grows with the number of schedules, so that they cost an idle worker the same. */
const pausePerSchedule = 100;
const shortestPause = 10_000;

/**
 * Finds schedules that a wrong clock left waiting for the future. It checks at the start, when the database's clock
 * goes back, and now and then, because only another process may have seen the wrong time.
 */
export class ScheduleRewinder {
  readonly #loop: Loop;
  #lastSeen = -Infinity;
  #checkAt = 0;
  #checking = false;
  #stopped = false;

  constructor(
    private readonly worker: WorkerContext,
    private readonly onMoved: () => void,
  ) {
    this.#loop = new Loop(
      () => this.#check(worker.backend.schedules as ScheduleStore),
      (error) => worker.events.report(error, "Could not check the schedules' times"),
      shortestPause,
    );
  }

  get idle() {
    return !this.#checking && !this.#loop.woken;
  }

  see(now: number): void {
    if (now < this.#lastSeen - 1000 || (this.idle && performance.now() >= this.#checkAt)) this.#loop.wake();
    this.#lastSeen = now;
  }

  stop(): Promise<void> {
    this.#stopped = true;
    return this.#loop.stop();
  }

  async #check(store: ScheduleStore): Promise<number> {
    const { backend, logger } = this.worker;
    let [count, moved] = [0, 0];
    this.#checking = true;
    try {
      for await (const page of pagesOf(store)) {
        if (this.#stopped) break;
        const now = await backend.now();
        count += page.length;
        await fewAtOnce(page, async (schedule) => {
          // One that cannot be read or written must not stop the check. It is reported when it fails to fire.
          if (await rewindSchedule(backend, store, schedule, now).catch(() => false)) moved++;
        });
      }
    } finally {
      this.#checking = false;
      this.#checkAt = performance.now() + Math.max(shortestPause, count * pausePerSchedule);
    }
    if (moved) {
      logger.warn({ count: moved }, "Brought back schedules whose next slot was too far ahead");
      this.onMoved();
    }
    return Infinity;
  }
}
