import type { ClaimRef } from "../../backend/job.js";
import { Loop } from "../../support/loop.js";
import { claimsInFlight } from "../claiming/claim.js";
import type { WorkerContext } from "../context.js";

const keyOf = ({ id, token }: ClaimRef) => `${id}:${token}`;

/** A job that has run this many milliseconds is worth a query. Most are over before then. */
const lingering = 50;

/** Keeps what the worker holds and what the database says it holds the same. */
export class ClaimAuditor {
  readonly #loop: Loop;
  #lastAudit = performance.now();
  #doubtedAt = -Infinity;
  /** Keeps workers that started together from all reading every claim at one moment. */
  readonly #phase = 0.5 + Math.random() / 2;
  #doubt = false;

  constructor(private readonly worker: WorkerContext) {
    this.#loop = new Loop(
      () => this.#turn(),
      (error) => worker.events.report(error, "Could not check the worker's claims"),
      1000,
    );
  }

  start() {
    this.#loop.sleep(lingering);
  }

  doubt() {
    this.#doubt = true;
    this.#doubtedAt = performance.now();
    this.#loop.wake();
  }

  /** Says whether the database answered. */
  auditNow(): Promise<boolean> {
    return this.#audit().then(
      () => true,
      () => false,
    );
  }

  stop(): Promise<void> {
    return this.#loop.stop();
  }

  async #turn(): Promise<number> {
    const { backend, config, executions, id, lease } = this.worker;
    const now = performance.now();
    const slow = [...executions].filter((execution) => now - execution.startedAt >= lingering);
    const unrecorded = slow
      .filter((execution) => !execution.transacts)
      .flatMap((execution) =>
        execution.heldClaims.filter((held) => held.prefetched && !held.claim.careful && held.execution),
      );
    if (unrecorded.length) {
      const write = backend.transferLock(
        unrecorded.map((held) => held.claim),
        id,
      );
      const recording = Promise.allSettled([write]);
      for (const held of unrecorded) held.recording = recording;
      await write;
      for (const held of unrecorded) held.prefetched = false;
    }
    // A claim whose reply was lost may commit only after the audit that its failure set off, so audits never cease.
    // A fixed prefetch can keep a job buffered for long, and it may be cancelled meanwhile.
    const watchful = now - this.#doubtedAt < config.lease || Boolean(config.prefetch);
    const routine = watchful ? lease.interval : config.lease * this.#phase;
    if (
      this.#doubt ||
      now - this.#lastAudit >= (slow.length ? Math.min(config.pollInterval, lease.interval) : routine)
    ) {
      await this.#audit();
      this.#lastAudit = now;
    }
    return lingering;
  }

  async #audit() {
    const { abandoned, backend, heldClaims, id } = this.worker;
    this.#doubt = false;
    const holding = () => [...heldClaims, ...abandoned.kept.map(({ held }) => held)];
    const before = holding();
    const stored = new Map((await backend.claimsOf(id)).map((claim) => [keyOf(claim), claim]));
    for (const held of before) {
      const claim = stored.get(keyOf(held.claim));
      stored.delete(keyOf(held.claim));
      if (claim && !claim.cancelling) continue;
      held.withdrawn = true;
      held.execution?.interrupt(held, claim ? "cancelled" : "claim_lost");
    }
    if (!stored.size) return;
    // The list may have claims whose reply is still on its way.
    await claimsInFlight(this.worker);
    for (const held of holding()) stored.delete(keyOf(held.claim));
    if (stored.size) await backend.unlock([...stored.values()]);
  }
}
