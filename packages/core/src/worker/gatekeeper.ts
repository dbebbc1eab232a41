import { admit } from "../policy/admission/admit.js";
import { fireSchedule } from "../schedules/fire.js";
import { Loop } from "../support/loop.js";
import type { Shift } from "./shift.js";

/** Runs admission and fires schedules, when hinted to and when their time comes. Every worker does; none leads. */
export class Gatekeeper {
  readonly #loop: Loop;
  /** Each schedule fires on its own, since one with a singleton may have to wait for an application's transaction. */
  readonly #firing = new Map<string, Promise<void>>();
  #hinted = false;
  #quiet = false;
  #fruitless = 0;
  #sinceAgenda = 0;

  constructor(
    private readonly shift: Shift,
    private readonly onAdmitted: () => void,
  ) {
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => shift.events.report(error, "Could not admit jobs"),
      1000,
    );
  }

  /** A look that began after the latest `wake` found nothing due. */
  get idle() {
    return this.#quiet && !this.#loop.woken && !this.#firing.size;
  }

  /** `hinted`: there is very likely work, so it need not be looked for first. */
  wake(hinted: boolean) {
    this.#hinted ||= hinted;
    this.#loop.wake();
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    await Promise.all(this.#firing.values());
  }

  async #turn(): Promise<number> {
    const { backend, config } = this.shift;
    this.#quiet = false;
    if (!this.#hinted) {
      const { now, admitAt, scheduleAt } = await backend.peek();
      const schedulesDue = scheduleAt !== null && scheduleAt <= now;
      if (schedulesDue) await this.#fireSchedules(now);
      if (admitAt === null || admitAt > now) {
        this.#quiet = !schedulesDue;
        this.#fruitless = 0;
        return Math.min(
          config.pollInterval,
          (admitAt ?? Infinity) - now,
          schedulesDue ? Infinity : (scheduleAt ?? Infinity) - now,
        );
      }
    }
    this.#hinted = false;
    const admission = await admit(backend);
    if (admission?.changed) this.onAdmitted();
    if (admission?.changed || admission?.more) this.#fruitless = 0;
    // Under a steady stream of hints the agenda must still be read now and then, for the schedules.
    this.#hinted = (this.#hinted || admission?.more === true) && ++this.#sinceAgenda % 8 !== 0;
    // The next due time can wait a moment, by when a busy strand has usually hinted again and saved the look.
    if (admission?.changed && !admission.more) return Math.min(config.pollInterval, 5);
    // Someone else has the lock, or the rows that are left. The first look again is at once, for the next due time.
    return Math.min(config.pollInterval, 2 ** this.#fruitless++ - 1);
  }

  async #fireSchedules(now: number) {
    const { backend, events } = this.shift;
    const store = backend.schedules;
    for (const schedule of store ? await store.list({ dueBy: now }) : []) {
      if (!store || this.#firing.has(schedule.name)) continue;
      const firing = fireSchedule(backend, store, schedule, now).then(
        () => this.wake(false),
        (error) => events.report(error, `Could not fire the schedule ${JSON.stringify(schedule.name)}`),
      );
      this.#firing.set(
        schedule.name,
        firing.finally(() => this.#firing.delete(schedule.name)),
      );
    }
  }
}
