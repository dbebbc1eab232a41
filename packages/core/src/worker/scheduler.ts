import { fireSchedule } from "../schedules/fire.js";
import type { Shift } from "./shift.js";

/** Fires the schedules that are due. Every worker does; none leads. */
export class Scheduler {
  /** Each schedule fires on its own, since one with a singleton may have to wait for an application's transaction. */
  readonly #firing = new Map<string, Promise<void>>();
  #looking: Promise<void> | undefined;

  constructor(
    private readonly shift: Shift,
    /** Asks for a new `see`, because the next slot's time has changed. */
    private readonly onMoved: () => void,
  ) {}

  get idle() {
    return !this.#looking && !this.#firing.size;
  }

  /** Takes what every `peek` found: the database's time, and the earliest slot of any schedule. */
  see(now: number, scheduleAt: number | null): void {
    if (scheduleAt === null || scheduleAt > now) return;
    this.#looking ??= this.#fireDue(now)
      .catch((error) => this.shift.events.report(error, "Could not read the schedules"))
      .finally(() => {
        this.#looking = undefined;
      });
  }

  async stop(): Promise<void> {
    await this.#looking;
    await Promise.all(this.#firing.values());
  }

  async #fireDue(now: number) {
    const { backend, events } = this.shift;
    const store = backend.schedules;
    for (const schedule of store ? await store.list({ dueBy: now }) : []) {
      if (!store || this.#firing.has(schedule.name)) continue;
      const firing = fireSchedule(backend, store, schedule, now).then(
        () => this.onMoved(),
        (error) => events.report(error, `Could not fire the schedule ${JSON.stringify(schedule.name)}`),
      );
      this.#firing.set(
        schedule.name,
        firing.finally(() => this.#firing.delete(schedule.name)),
      );
    }
  }
}
