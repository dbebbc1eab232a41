import { setTimeout as sleep } from "node:timers/promises";
import type { WorkerRecord } from "../../backend/backend.js";
import { admitFor } from "../../policy/admission/admit.js";
import type { Demand } from "../../policy/admission/lines/windows.js";
import type { RosterChange } from "../../policy/admission/roster.js";
import { Loop } from "../../support/loop.js";
import type { Fetcher } from "../claiming/fetcher.js";
import type { WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";
import type { InboxMover } from "../inbox/inbox-mover.js";
import { RosterKeeper } from "./roster-keeper.js";
import { Scheduler } from "./scheduler.js";

/** After this many passes in a row have changed nothing, each waits a few times as long as it took, up to `longestRest`. */
const fewFruitless = 4;
const longestRest = 25;

/** Runs admission, when hinted to and when its time comes, and tells the scheduler the time. Every worker does; none leads. */
export class Admitter {
  readonly #loop: Loop;
  readonly #scheduler: Scheduler;
  readonly #roster: RosterKeeper;
  #hinted = false;
  #quiet = false;
  #fruitless = 0;
  #sinceAgenda = 0;
  /** Fair jobs were waiting for their turn at the last look, or have been claimed since. */
  #turnsWait = false;
  /** A pass has made fair jobs ready for this worker since it last had reason to ask. */
  #toppedUp = false;
  /** The agenda's `pauses` as last seen, and whether the jobs of the latest pause may still be ready. */
  #pauses: number | undefined;
  #recalling = false;

  constructor(
    private readonly worker: WorkerContext,
    private readonly fetchers: Fetcher[],
    private readonly inbox?: InboxMover,
  ) {
    this.#scheduler = new Scheduler(worker, () => this.wake(false));
    this.#roster = new RosterKeeper(worker.backend, worker.id);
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
    this.#toppedUp = false;
    this.#loop.wake();
  }

  /** Only a few fair jobs are ready at a time, so more are needed after a claim has taken some, or has found none. */
  onClaimed(claimed: HeldClaim[], full: boolean) {
    const tookFair = claimed.some(({ claim }) => claim.settings.fairness);
    this.#turnsWait ||= tookFair;
    if (tookFair || (!full && this.#turnsWait)) this.wake(true);
  }

  onPeers(workers: WorkerRecord[]) {
    if (this.#roster.see(workers)) this.wake(false);
  }

  /** The slots of the jobs that only this worker took should not have to wait for another to notice that it has gone. */
  async signOff(): Promise<void> {
    const { backend } = this.worker;
    const change = await this.#roster.look(await backend.peek(), true);
    if (change) await admitFor(backend, [], [], change);
  }

  async stop(): Promise<void> {
    await this.#loop.stop();
    await this.#scheduler.stop();
  }

  async #turn(): Promise<number> {
    const { backend, config } = this.worker;
    this.#quiet = false;
    let roster: RosterChange | undefined;
    if (!this.#hinted) {
      const agenda = await backend.peek(this.inbox?.names);
      const { now, admitAt, scheduleAt, inbox, turns = false, pauses } = agenda;
      this.inbox?.see(inbox);
      this.#scheduler.see(now, scheduleAt);
      const due = admitAt !== null && admitAt <= now;
      this.#turnsWait = turns;
      this.#seePauses(pauses, due);
      roster = await this.#roster.change(agenda);
      if (!due && !roster && (!turns || this.#toppedUp)) {
        this.#toppedUp = false;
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
    this.#toppedUp = true;
    const began = performance.now();
    const admission = await admitFor(backend, config.queues, this.#demands(), roster);
    if (!admission) this.#toppedUp = false;
    if (admission?.expired) this.worker.onUnseenFailure();
    if (admission?.changed) for (const fetcher of this.fetchers) fetcher.wake();
    if (admission?.changed || admission?.more) this.#fruitless = 0;
    // Every end of a keyed job is a hint, even if nothing waits for its key. Hints that wait a little share a pass.
    else if (admission && this.#hinted && this.#fruitless >= fewFruitless)
      await sleep(Math.min(longestRest, 4 * (performance.now() - began)));
    // Under a steady stream of hints the agenda must still be read now and then, for the schedules.
    this.#hinted = (this.#hinted || admission?.more === true) && ++this.#sinceAgenda % 8 !== 0;
    // The next due time can wait a moment, by when a busy strand has usually hinted again and saved the look.
    if (admission?.changed && !admission.more) return Math.min(config.pollInterval, 5);
    // Someone else has the lock, or the rows that are left. The first look again is at once, for the next due time.
    return Math.min(config.pollInterval, 2 ** this.#fruitless++ - 1);
  }

  #demands(): Demand[] {
    const { queues, minPriority, maxPriority, forcedLatency } = this.worker.config;
    return this.fetchers.map((fetcher) => ({ ...fetcher.demand(), queues, minPriority, maxPriority, forcedLatency }));
  }

  /** A job that was fetched ahead may have the paused key, and so may one that is claimed before admission takes it back. */
  #seePauses(pauses: number | undefined, due: boolean) {
    const isNew = this.#pauses !== undefined && pauses !== this.#pauses;
    if (isNew || (this.#recalling && !due)) for (const fetcher of this.fetchers) fetcher.shed();
    this.#recalling = due && (isNew || this.#recalling);
    this.#pauses = pauses;
  }
}
