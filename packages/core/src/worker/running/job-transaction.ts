import type { Outcome } from "../../backend/backend.js";
import { AbortedError, UnknownOutcomeError } from "../../errors.js";
import { requireFeature } from "../../runtime/features.js";
import { drive, type Flow, isThenable, wait } from "../../support/flow.js";
import { poll } from "../../support/time.js";
import type { HeldClaim } from "../held-claim.js";
import { announce } from "../settling/announce.js";
import { type Report, summaryOf } from "../settling/ending.js";
import { complete } from "../settling/verdict.js";
import type { Execution } from "./execution.js";
import type { ProgressWriter } from "./progress.js";

/** The run of a single job. */
export interface SingleExecution extends Execution {
  readonly held: HeldClaim;
  /** The lease's term when it got its slot. */
  readonly term: number;
  readonly progressWriter: ProgressWriter | undefined;
  withProgress(outcome: Outcome): Outcome;
}

/** One call of `ctx.transaction`. */
export class JobTransaction {
  #reject: ((error: unknown) => void) | undefined;

  constructor(private readonly execution: SingleExecution) {}

  async run(work: (tx: unknown) => unknown, payload: unknown): Promise<unknown> {
    const { execution } = this;
    const { held, worker, task } = execution;
    const { backend } = worker;
    const { claim } = held;
    requireFeature(backend, "transact");
    // A write of the job that landed after the transaction's snapshot would make its completion conflict.
    if (held.recording) await held.recording;
    if (execution.progressWriter) await execution.progressWriter.written;
    const report: Report = { payload };
    let outcome: Outcome | undefined;
    const check = () => {
      if (execution.cutShort || held.execution !== execution) throw this.#aborted();
    };
    function* body(tx: unknown): Flow<Outcome> {
      check();
      report.result = yield* wait(work(tx));
      check();
      outcome = execution.withProgress(complete(claim, yield* wait(task.completion(claim, report.result))));
      return outcome;
    }
    try {
      if (!(await backend.transact((tx) => this.#unlessAbandoned(drive(body(tx))), worker.config.lease))) {
        execution.abort("claim_lost");
        throw new AbortedError("claim_lost");
      }
    } catch (error) {
      // If it is still in doubt, the retry that follows is fenced, so it takes effect only if the commit did not.
      if (!(outcome && error instanceof UnknownOutcomeError && (await this.#wasCommitted()))) throw error;
    }
    held.execution = undefined;
    worker.scope.runInAsyncScope(() => {
      worker.onStored([held]);
      announce(worker, execution.endingOf(report), claim, outcome);
    });
    return report.result;
  }

  /** Has the backend end the transaction and take back its connection, though `work` may never return. */
  abandon(): void {
    this.#reject?.(this.#aborted());
  }

  #aborted() {
    return new AbortedError(this.execution.abortCode ?? "claim_lost");
  }

  #unlessAbandoned<T>(result: T | PromiseLike<T>): T | Promise<T> {
    if (!isThenable(result)) return result;
    return new Promise((resolve, reject) => {
      this.#reject = reject;
      result.then((value) => resolve(value as T), reject);
    });
  }

  /** While the lease has held, no one else can have ended the claim: if it is gone, the unanswered commit did. */
  async #wasCommitted(): Promise<boolean> {
    const { execution } = this;
    const { held } = execution;
    const { backend, events, id, lease, logger } = execution.worker;
    logger.warn({ job: summaryOf(held.claim) }, "A job's commit went unanswered");
    const undisturbed = () => lease.holds() && lease.term === execution.term && held.execution === execution;
    const ask = async () => {
      if (!undisturbed()) return false;
      try {
        // A write, because unlike a read it waits for a commit that is still under way.
        const [token] = await backend.transferLock([held.claim], id);
        return token === null && undisturbed();
      } catch (error) {
        events.report(error, "Could not learn whether a job's transaction was committed");
        return null;
      }
    };
    return (await poll(ask)) === true;
  }
}
