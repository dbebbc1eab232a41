import { admitFor } from "../../policy/admission/admit.js";
import { Loop } from "../../support/loop.js";
import type { WorkerContext } from "../context.js";
import type { InboxMover } from "../inbox/inbox-mover.js";
import { Scheduler } from "./scheduler.js";

/** Runs admission, when hinted to and when its time comes, and tells the scheduler the time. Every worker does; none leads. */
export class Admitter {
  readonly #loop: Loop;
  readonly #scheduler: Scheduler;
  #hinted = false;
  #quiet = false;
  #fruitless = 0;
  #sinceAgenda = 0;

  constructor(
    private readonly worker: WorkerContext,
    private readonly onAdmitted: () => void,
    private readonly inbox?: InboxMover,
  ) {
    this.#scheduler = new Scheduler(worker, () => this.wake(false));
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => worker.events.report(error, "Could not admit jobs"),
      1000,
    );
  }

  /** A look that began after the latest `wake` found nothing due. */
  get idle() {
    return this.#quiet && !this.#loop.woken && this.#scheduler.idle;
  }

  /** `hinted`: there is very likely work, so it need not be looked for first. */
  wake(hinted: boolean) {
    this.#hinted ||= hinted;
    this.#loop.wake();
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    await this.#scheduler.stop();
  }

  async #turn(): Promise<number> {
    const { backend, config } = this.worker;
    this.#quiet = false;
    if (!this.#hinted) {
      const { now, admitAt, scheduleAt, inbox } = await backend.peek(this.inbox?.names);
      this.inbox?.see(inbox);
      this.#scheduler.see(now, scheduleAt);
      if (admitAt === null || admitAt > now) {
        this.#quiet = true;
        this.#fruitless = 0;
        return Math.min(
          config.pollInterval,
          (admitAt ?? Infinity) - now,
          scheduleAt !== null && scheduleAt > now ? scheduleAt - now : Infinity,
        );
      }
    }
    this.#hinted = false;
    const admission = await admitFor(backend, config.queues);
    if (admission?.expired) this.worker.onUnseenFailure();
    if (admission?.changed) this.onAdmitted();
    if (admission?.changed || admission?.more) this.#fruitless = 0;
    // Under a steady stream of hints the agenda must still be read now and then, for the schedules.
    this.#hinted = (this.#hinted || admission?.more === true) && ++this.#sinceAgenda % 8 !== 0;
    // The next due time can wait a moment, by when a busy strand has usually hinted again and saved the look.
    if (admission?.changed && !admission.more) return Math.min(config.pollInterval, 5);
    // Someone else has the lock, or the rows that are left. The first look again is at once, for the next due time.
    return Math.min(config.pollInterval, 2 ** this.#fruitless++ - 1);
  }
}
