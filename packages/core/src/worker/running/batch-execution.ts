import type { AbortCode } from "../../errors.js";
import type { BatchItem } from "../../job/context.js";
import { idempotencyKeyOf } from "../../policy/new-row.js";
import { dateOf } from "../../support/time.js";
import type { HeldClaim } from "../held-claim.js";
import { logEntry } from "../logging/entry.js";
import { logFor } from "../logging/job-log.js";
import type { Report } from "../settling/ending.js";
import { failedAttempt, release, type Verdict } from "../settling/verdict.js";
import { Execution } from "./execution.js";
import { recordStart } from "./record-start.js";

interface Entry extends Report {
  held: HeldClaim;
  /** `interrupted`: it was failed after an abort, which may be the only reason. */
  said?: "complete" | "fail" | "interrupted";
}

export class BatchExecution extends Execution {
  readonly #entries: Entry[] = [];
  readonly #cancelled = new Set<HeldClaim>();

  run(): void {
    void this.#run();
  }

  async #run(): Promise<void> {
    const { worker, task } = this;
    const started = await recordStart(worker, this.heldClaims);
    if (started.length) this.startTimeout(started);
    for (const held of started) {
      try {
        this.#entries.push({ held, payload: await task.payload(held.claim) });
      } catch (error) {
        const report = { error };
        this.settle(held, this.unsuccessful(held.claim, report), report);
      }
    }
    if (this.abortCode || !this.#entries.length) return this.abandon();
    this.begin(this.#entries.map((entry) => entry.held));
    let thrown: { error: unknown } | undefined;
    try {
      await this.#call();
    } catch (error) {
      thrown = { error };
    }
    this.handlerEnded();
    await this.#conclude(thrown ?? (this.cutShort ? { error: undefined } : undefined));
  }

  /** One cancelled job is no reason to disturb the rest of its batch. */
  override interrupt(held: HeldClaim, code: AbortCode): void {
    if (code === "cancelled") this.#cancelled.add(held);
    if (code !== "cancelled" || this.#unsettled().every((one) => this.#cancelled.has(one))) this.abort(code);
  }

  protected abandon(): void {
    void this.#conclude({ error: undefined });
  }

  #call(): Promise<unknown> {
    const execution = this;
    const { spec } = this.task;
    const items = this.#entries.map(
      (entry): BatchItem<unknown> => ({
        id: entry.held.claim.id,
        attempt: entry.held.claim.attempts + 1,
        payload: entry.payload,
        idempotencyKey: idempotencyKeyOf(entry.held.claim),
        scheduledFor: dateOf(entry.held.claim.settings.run?.slot ?? null),
        log: (message, fields) =>
          logFor(this.worker, entry.held, logEntry(message, fields), entry.held.claim.attempts + 1),
        complete: (result) => void Object.assign(entry, { said: "complete", result }),
        fail: (error) => void Object.assign(entry, { said: this.cutShort ? "interrupted" : "fail", error }),
      }),
    );
    const context = {
      name: spec.name,
      version: spec.version ?? 1,
      client: this.worker.client,
      get signal() {
        return execution.signal;
      },
    };
    const jobs = this.#entries.map(({ held, payload }) => ({ claim: held.claim, payload }));
    return this.throughMiddleware(jobs, () => spec.runBatch?.(items, context));
  }

  #unsettled(): HeldClaim[] {
    return this.heldClaims.filter((held) => held.execution === this && this.worker.heldClaims.has(held));
  }

  #verdict(entry: Entry, failure: { error: unknown } | undefined): Verdict | Promise<Verdict> {
    const { claim } = entry.held;
    if (entry.said === "complete" || !(entry.said ?? failure)) return this.completed(claim, entry);
    if (!entry.said) entry.error = failure?.error;
    if (entry.said !== "fail") return this.unsuccessful(claim, entry);
    const onError = (error: unknown) => this.worker.events.report(error, "A backoff function failed");
    return failedAttempt(claim, this.task.spec, entry.error, onError);
  }

  /** `failure` is what becomes of the items that the handler said nothing about. */
  async #conclude(failure: { error: unknown } | undefined) {
    for (const entry of this.#entries) this.settle(entry.held, await this.#verdict(entry, failure), entry);
    // Abandoned while their payloads were being checked.
    const begun = new Set(this.#entries.map(({ held }) => held));
    for (const held of this.#unsettled().filter((one) => !begun.has(one))) {
      const report = {};
      this.settle(held, this.abortCode ? this.unsuccessful(held.claim, report) : release(held.claim), report);
    }
    this.end();
  }
}
