import { storeVerdicts } from "../../admin/losses.js";
import type { Backend } from "../../backend/backend.js";
import { within } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import type { Abandonment } from "../running/abandoned.js";
import { announce } from "../settling/announce.js";
import { detailsOf } from "./heartbeat.js";

/**
 * What is left of a stopped worker whose abandoned handlers still run. It renews the lease, so that their jobs keep their
 * keys, but holds no timer or connection that would keep the process alive.
 */
export class Parting {
  /** The jobs that were kept when the worker stopped. */
  readonly kept: Abandonment[];
  readonly #ended: Abandonment[] = [];
  #wake = () => {};
  #failingSince: number | undefined;

  constructor(private readonly worker: WorkerContext) {
    this.kept = worker.abandoned.part((ended) => {
      this.#ended.push(ended);
      this.#wake();
    });
  }

  /** Gives back all else that the worker has claimed. */
  async clearOtherLocks(): Promise<void> {
    const { backend, id } = this.worker;
    const kept = new Set(this.kept.map(({ held }) => held.claim.token));
    await backend.unlock((await backend.claimsOf(id)).filter(({ token }) => !kept.has(token)));
  }

  /** Takes over from the lease. It resolves after a first heartbeat, since the process may end right afterwards. */
  async start(): Promise<void> {
    if (!this.kept.length) return;
    const first = this.#turn();
    void this.#goOn(first);
    await within(1000 + this.worker.lease.interval, first);
  }

  async #goOn(first: Promise<boolean>) {
    for (let over = await first; !over; over = await this.#turn()) {
      if (this.#ended.length && this.#failingSince === undefined) continue;
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        setTimeout(resolve, this.worker.lease.interval).unref();
      });
    }
  }

  /** Says whether there is no more to do. */
  async #turn(): Promise<boolean> {
    const { abandoned, backend, config, events } = this.worker;
    try {
      const over = await backend.apart((own) => this.#write(own));
      this.#failingSince = undefined;
      return over;
    } catch (error) {
      if (this.#failingSince === undefined) events.report(error, "Could not keep the keys of an abandoned job");
      this.#failingSince ??= performance.now();
      // By then it is for other workers to recover what is left.
      return !abandoned.kept.length && performance.now() - this.#failingSince > config.lease;
    }
  }

  async #write(backend: Backend): Promise<boolean> {
    const { worker } = this;
    const ended = [...this.#ended];
    const stored = await storeVerdicts(
      backend,
      ended.map(({ verdict }) => verdict),
    );
    this.#ended.splice(0, ended.length);
    for (const { ending, held, verdict } of ended)
      announce(worker, ending, held.claim, stored.has(verdict) ? verdict : undefined);
    if (this.#ended.length || worker.abandoned.kept.length) {
      const serving = { queues: [], names: [], pipelines: [], concurrency: 0 };
      await backend.heartbeat(worker.id, worker.config.lease, { ...detailsOf(worker), ...serving });
      return false;
    }
    // Once its record is gone, other workers take its failure hooks to have been cut short.
    await within(worker.lease.interval, Promise.all(worker.chores));
    await backend.removeWorker(worker.id);
    return true;
  }
}
