import { StrandworkError } from "../../errors.js";
import { poll } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";

/**
 * A job is suspended when it has a wait open and no step at work. But its handler may be awaiting something that is no
 * step, as after a `Promise.race` that the wait has lost, and the job would then sleep on that wait for ever. That shows
 * only when the handler goes on. The job is then woken, and this worker gives handlers of its name longer.
 */
export class StrayWork {
  readonly #patience = new Map<string, number>();

  /** How many milliseconds to give a handler before suspending it. */
  patienceFor(name: string): number {
    return this.#patience.get(name) ?? 0;
  }

  /** The handler went on `after` milliseconds of seeming to wait. */
  found(worker: WorkerContext, held: HeldClaim, after: number): void {
    const { backend, chores, events, heldClaims } = worker;
    const { id, name } = held.claim;
    if (!this.#patience.has(name)) {
      const problem = `Job ${id} (${name}) awaited something that is no step while a sleep, an event or a call was open. It was suspended too early, and runs again. Put that work in ctx.step.`;
      events.report(new StrandworkError("invalid", problem), "A job was suspended too early");
    }
    this.#patience.set(name, Math.max(this.patienceFor(name), 2 * after + 50));
    const wake = async () =>
      !heldClaims.has(held) && !(await backend.administer([id], { kind: "runNow", onlyLook: true })).busy.length;
    const waking = events.guard(
      () => poll(async () => (await wake()) || null, worker.config.lease),
      "Could not wake a job",
    );
    chores.add(waking);
    void waking.then(() => chores.delete(waking));
  }
}
