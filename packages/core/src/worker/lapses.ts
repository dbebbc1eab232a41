import type { Auditor } from "./auditor.js";
import { timerSlack } from "./lease.js";
import type { Shift } from "./shift.js";

/**
 * Aborts a worker's handlers when its lease lapses, but for one case. A worker that was only blocked, and has no other
 * to take its jobs, first tries to renew and to check its claims. Otherwise a long computation that heeds its signal
 * would start over for ever, where the same one that ignores it completes.
 */
export class Lapses {
  /** Set while running handlers are being spared. */
  #reprieve: NodeJS.Timeout | undefined;

  constructor(
    private readonly shift: Shift,
    private readonly auditor: Auditor,
  ) {}

  onLapse(blocked: boolean) {
    if (!blocked || !this.shift.peers.alone) return this.#abortAll();
    for (const execution of this.shift.executions) if (!execution.began) execution.abort("claim_lost");
    this.#spare();
  }

  async onRenewal(): Promise<void> {
    const { lease } = this.shift;
    const { term } = lease;
    if (this.#reprieve && (await this.auditor.auditNow()) && lease.holds() && lease.term === term) this.stop();
  }

  stop(): void {
    clearTimeout(this.#reprieve);
    this.#reprieve = undefined;
  }

  #spare() {
    const patience = 1000;
    const dueAt = performance.now() + patience;
    this.stop();
    // If it is late, a handler has blocked again, and the renewal has not had its chance.
    this.#reprieve = setTimeout(
      () => (performance.now() - dueAt > timerSlack ? this.#spare() : this.#abortAll()),
      patience,
    );
  }

  #abortAll() {
    this.stop();
    for (const execution of this.shift.executions) execution.abort("claim_lost");
  }
}
