import { type AbortCode, ValidationError } from "../errors.js";
import type { BatchItem } from "../job/context.js";
import { Execution, type Report } from "./execution.js";
import { type Holding, recordStart } from "./shift.js";
import { failed, failedAttempt, release, type Verdict } from "./verdict.js";

interface Entry extends Report {
  holding: Holding;
  /** `interrupted`: it was failed after an abort, which may be the only reason. */
  said?: "complete" | "fail" | "interrupted";
}

export class BatchExecution extends Execution {
  readonly #entries: Entry[] = [];
  readonly #cancelled = new Set<Holding>();

  run(): void {
    void this.#run();
  }

  async #run(): Promise<void> {
    const { shift, task } = this;
    const started = await recordStart(shift, this.holdings);
    if (started.length) this.startTimeout(started);
    for (const holding of started) {
      try {
        this.#entries.push({ holding, payload: await task.payload(holding.claim) });
      } catch (error) {
        const { claim } = holding;
        const report = { error };
        this.settle(
          holding,
          error instanceof ValidationError ? failed(claim, error) : this.unsuccessful(claim, report),
          report,
        );
      }
    }
    if (this.abortCode || !this.#entries.length) return this.abandon();
    this.begin(this.#entries.map((entry) => entry.holding));
    let thrown: { error: unknown } | undefined;
    try {
      await this.#call();
    } catch (error) {
      thrown = { error };
    }
    await this.#conclude(thrown ?? (this.cutShort ? { error: undefined } : undefined));
  }

  /** One cancelled job is no reason to disturb the rest of its batch. */
  override interrupt(holding: Holding, code: AbortCode): void {
    if (code === "cancelled") this.#cancelled.add(holding);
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
        id: entry.holding.claim.id,
        attempt: entry.holding.claim.attempts + 1,
        payload: entry.payload,
        complete: (result) => void Object.assign(entry, { said: "complete", result }),
        fail: (error) => void Object.assign(entry, { said: this.cutShort ? "interrupted" : "fail", error }),
      }),
    );
    const context = {
      name: spec.name,
      client: this.shift.client,
      get signal() {
        return execution.signal;
      },
    };
    const jobs = this.#entries.map(({ holding, payload }) => ({ claim: holding.claim, payload }));
    return this.throughMiddleware(jobs, () => spec.runBatch?.(items, context));
  }

  #unsettled(): Holding[] {
    return this.holdings.filter((holding) => holding.execution === this && this.shift.holdings.has(holding));
  }

  #verdict(entry: Entry, failure: { error: unknown } | undefined): Verdict | Promise<Verdict> {
    const { claim } = entry.holding;
    if (entry.said === "complete" || !(entry.said ?? failure)) return this.completed(claim, entry);
    if (!entry.said) entry.error = failure?.error;
    if (entry.said !== "fail") return this.unsuccessful(claim, entry);
    const onError = (error: unknown) => this.shift.events.report(error, "A backoff function failed");
    return failedAttempt(claim, this.task.spec, entry.error, onError);
  }

  /** `failure` is what becomes of the items that the handler said nothing about. */
  async #conclude(failure: { error: unknown } | undefined) {
    for (const entry of this.#entries) this.settle(entry.holding, await this.#verdict(entry, failure), entry);
    // Abandoned while their payloads were being checked.
    for (const holding of this.#unsettled()) {
      const report = {};
      this.settle(holding, this.abortCode ? this.unsuccessful(holding.claim, report) : release(holding.claim), report);
    }
    this.end();
  }
}
