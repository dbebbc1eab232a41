import type { Outcome } from "../../backend/backend.js";
import { AbortedError, UnknownOutcomeError } from "../../errors.js";
import { enclose } from "../../producer/enclosing-transaction.js";
import { requireFeature } from "../../runtime/features.js";
import { drive, type Flow } from "../../support/flow.js";
import { type Report, summaryOf } from "../settling/ending.js";
import { announceCommitted, checkWanted, completionOf, type SingleExecution, wasCommitted } from "./own-commit.js";

/** One call of `ctx.transaction`. */
export class JobTransaction {
  constructor(private readonly execution: SingleExecution) {}

  /** `steps` are those still under way, which could not be stored once the job has ended. */
  async run(work: (tx: unknown) => unknown, payload: unknown, steps?: Promise<unknown>): Promise<unknown> {
    const { execution } = this;
    const { held, worker } = execution;
    const { backend } = worker;
    requireFeature(backend, "transact");
    if (steps) await steps;
    // A write of the job that landed after the transaction's snapshot would make its completion conflict.
    if (held.recording) await held.recording;
    if (execution.progressWriter) await execution.progressWriter.written;
    const report: Report = { payload };
    let outcome: Outcome | undefined;
    function* body(tx: unknown): Flow<Outcome> {
      checkWanted(execution);
      report.result = yield* enclose(backend, tx, work);
      checkWanted(execution);
      outcome = yield* completionOf(execution, report.result);
      return outcome;
    }
    worker.transactions++;
    try {
      if (!(await backend.transact((tx) => execution.unlessAbandoned(drive(body(tx))), worker.config.lease))) {
        execution.abort("claim_lost");
        throw new AbortedError("claim_lost");
      }
    } catch (error) {
      // If it is still in doubt, the retry that follows is fenced, so it takes effect only if the commit did not.
      if (!(outcome && error instanceof UnknownOutcomeError && (await this.#wasCommitted()))) throw error;
    } finally {
      worker.transactions--;
    }
    announceCommitted(execution, report, outcome as Outcome);
    return report.result;
  }

  #wasCommitted(): Promise<boolean> {
    const { held, worker } = this.execution;
    worker.logger.warn({ job: summaryOf(held.claim) }, "A job's commit went unanswered");
    return wasCommitted(this.execution);
  }
}
