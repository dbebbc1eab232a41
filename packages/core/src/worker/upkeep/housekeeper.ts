import { recoverJobs } from "../../admin/losses.js";
import type { WorkerRecord } from "../../backend/backend.js";
import { Loop } from "../../support/loop.js";
import type { WorkerContext } from "../context.js";

/** Frees the jobs of the `lost` workers, and of any that has no record. */
export async function recoverLost(worker: WorkerContext, lost: WorkerRecord[]): Promise<void> {
  const count = await recoverJobs(worker.backend, lost, {
    guard: (record) => worker.events.guard(record, "Could not record the loss of a worker"),
  });
  if (!count) return;
  worker.onUnseenFailure();
  worker.logger.warn({ count }, "Recovered the jobs of a lost worker");
  worker.events.emit("recovered", { count });
}

/** Recovers the jobs of lost workers, stores the activity counts, and removes what has outlived its retention. */
export class Housekeeper {
  readonly #recovery: Loop;
  readonly #tidying: Loop;
  readonly #interval: number;

  constructor(
    private readonly worker: WorkerContext,
    private readonly onPeers: (living: WorkerRecord[]) => void,
  ) {
    const { events, config } = worker;
    this.#interval = Math.min(config.lease / 2, 10_000);
    this.#recovery = new Loop(
      () => this.#recover(),
      (error) => events.report(error, "Could not recover jobs"),
      1000,
    );
    this.#tidying = new Loop(
      () => this.#tidy(),
      (error) => events.report(error, "Could not prune"),
      this.#interval,
    );
  }

  start() {
    this.#tidying.sleep(Math.min(this.#interval, 1000));
  }

  onRenewal() {
    this.#recovery.wake();
  }

  /** Resolves once the look at other workers that the latest renewal set off has ended. */
  looked(): Promise<void> {
    return this.#recovery.settled();
  }

  async stop(): Promise<void> {
    await Promise.all([this.#recovery.stop(), this.#tidying.stop()]);
  }

  async storeActivity(): Promise<void> {
    const counts = this.worker.activity;
    if (!counts.completed && !counts.failed) return;
    // Not put back if the write fails: it may have been stored, and these are only for charts.
    this.worker.activity = { completed: 0, failed: 0 };
    await this.worker.backend.activity.record(counts);
  }

  async #recover(): Promise<number> {
    const { lease, peers } = this.worker;
    const { silent, living } = await peers.look();
    this.onPeers(living);
    if (lease.mayRecover()) await recoverLost(this.worker, silent);
    return Infinity;
  }

  async #tidy(): Promise<number> {
    await this.storeActivity();
    return (await this.worker.backend.prune()) ? 10 : this.#interval;
  }
}
