import { z } from "zod";
import type { Outcome } from "../../backend/backend.js";
import { AbortedError, StrandworkError } from "../../errors.js";
import { transaction } from "../../producer/options.js";
import { requireFeature } from "../../runtime/features.js";
import { defuse } from "../../support/callbacks.js";
import { drive, type Flow, wait } from "../../support/flow.js";
import { parse } from "../../support/input.js";
import type { Report } from "../settling/ending.js";
import {
  abortedError,
  announceCommitted,
  checkWanted,
  completionOf,
  type SingleExecution,
  wasCommitted,
} from "./own-commit.js";

const required = z.object({ tx: transaction });

/** The calls of `ctx.completeIn` in one run. There can be several, since a handler may retry its transaction. */
export class CallerCompletion {
  /** Why the job is not complete, if it proves not to be. */
  error: unknown;
  /** The latest completion that may be in a transaction. */
  #written: { report: Report; outcome: Outcome } | undefined;
  readonly #calls: Promise<void>[] = [];
  #committed: Promise<boolean> | undefined;

  constructor(private readonly execution: SingleExecution) {}

  /** In a synchronous transaction it has written, or thrown, by the time that it returns. */
  call(tx: unknown, report: Report): Promise<void> {
    const call = defuse(Promise.resolve(drive(this.#write(tx, report))));
    this.#calls.push(call);
    return call;
  }

  /** Waits for the handler's transaction to end, and announces the job if that completed it. */
  committed(): Promise<boolean> {
    this.#committed ??= Promise.allSettled(this.#calls).then(async () => {
      const written = this.#written;
      if (!written || !(await wasCommitted(this.execution))) return false;
      announceCommitted(this.execution, written.report, written.outcome);
      return true;
    });
    return this.#committed;
  }

  *#write(tx: unknown, report: Report): Flow<void> {
    const { execution } = this;
    const { worker } = execution;
    const { backend } = worker;
    try {
      requireFeature(backend, "settleIn");
      parse(required, { tx });
      if (this.#committed) throw abortedError(execution);
      checkWanted(execution);
      const outcome = yield* completionOf(execution, report.result);
      const earlier = this.#written;
      // Noted first, because a write whose answer is lost may still be committed.
      this.#written = { report, outcome };
      if (yield* wait(backend.settleIn(outcome, tx, worker.config.lease))) {
        this.error = new StrandworkError(
          "not_committed",
          "The transaction that was given to ctx.completeIn did not commit",
        );
        return;
      }
      this.#written = earlier;
      if (earlier)
        throw new StrandworkError("invalid", "An earlier ctx.completeIn completed the job, or this worker has lost it");
      execution.abort("claim_lost");
      throw new AbortedError("claim_lost");
    } catch (error) {
      this.error = error;
      throw error;
    }
  }
}
