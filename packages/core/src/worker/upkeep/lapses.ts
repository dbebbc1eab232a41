import type { WorkerContext } from "../context.js";
import type { ClaimAuditor } from "./claim-auditor.js";

/** A renewal and a check get this many pauses of this many milliseconds, so that a handler's next block uses only one. */
const [pauses, pause] = [10, 100];

/**
 * Aborts a worker's handlers when its lease lapses, but for one case. A worker that was only blocked, and has no other
 * to take its jobs, first tries to renew and to check its claims. Otherwise a long computation that heeds its signal
 * would start over for ever, where the same one that ignores it completes.
 */
export class Lapses {
  /** Set while running handlers are being spared. */
  #reprieve: NodeJS.Timeout | undefined;

  constructor(
    private readonly worker: WorkerContext,
    private readonly auditor: ClaimAuditor,
  ) {}

  onLapse(blocked: boolean) {
    if (!blocked || !this.worker.peers.alone) return this.#abortAll();
    for (const execution of this.worker.executions) if (!execution.began) execution.abort("claim_lost");
    this.#spare();
  }

  async onRenewal(): Promise<void> {
    const { lease } = this.worker;
    const { term } = lease;
    if (this.#reprieve && (await this.auditor.auditNow()) && lease.holds() && lease.term === term) this.stop();
  }

  onRenewalFailed(): void {
    if (this.#reprieve) this.#abortAll();
  }

  stop(): void {
    clearTimeout(this.#reprieve);
    this.#reprieve = undefined;
  }

  #spare(left = pauses) {
    this.stop();
    this.#reprieve = setTimeout(() => (left > 1 ? this.#spare(left - 1) : this.#abortAll()), pause);
  }

  #abortAll() {
    this.stop();
    for (const execution of this.worker.executions) execution.abort("claim_lost");
  }
}
