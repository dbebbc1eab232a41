import type { AbortCode } from "../errors.js";
import type { BatchItem } from "../job/context.js";
import { Execution, type Report } from "./execution.js";
import { type Holding, recordStart } from "./shift.js";
import { failed } from "./verdict.js";

interface Entry extends Report {
  holding: Holding;
  said?: "complete" | "fail";
}

export class BatchExecution extends Execution {
  readonly #entries: Entry[] = [];
  readonly #cancelled = new Set<Holding>();

  async run(): Promise<void> {
    const { shift, task } = this;
    for (const holding of await recordStart(shift, this.holdings)) {
      try {
        this.#entries.push({ holding, payload: await task.payload(holding.claim) });
      } catch (error) {
        this.settle(holding, failed(holding.claim, error), { error });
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
    if (code === "cancelled" && this.#cancelled.add(holding).size < this.holdings.length) return;
    this.abort(code);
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
        fail: (error) => void Object.assign(entry, { said: "fail", error }),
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

  /** `failure` is what becomes of the items that the handler said nothing about. */
  async #conclude(failure: { error: unknown } | undefined) {
    for (const entry of this.#entries) {
      const { holding, said } = entry;
      const succeeded = said ? said === "complete" : !failure;
      if (!said && failure) entry.error = failure.error;
      this.settle(
        holding,
        succeeded ? await this.completed(holding.claim, entry) : this.unsuccessful(holding.claim, entry),
        entry,
      );
    }
    // Abandoned before its handler was called.
    this.shift.settler.giveBack(
      this.holdings.filter((holding) => holding.execution === this && this.shift.holdings.has(holding)),
    );
    this.end();
  }
}
