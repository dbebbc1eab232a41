import type { Outcome } from "../../backend/backend.js";
import type { StepRecord, StepWrite } from "../../backend/steps.js";
import { AbortedError, PermanentError, UnknownOutcomeError, ValidationError } from "../../errors.js";
import { describeFailure } from "../../job/failure.js";
import { unsupported } from "../../runtime/features.js";
import { drive, type Flow, wait } from "../../support/flow.js";
import { encode } from "../../support/json.js";
import type { SingleExecution } from "../running/own-commit.js";
import { summaryOf } from "../settling/ending.js";
import { isPermanent, maxAttemptsFor } from "../settling/verdict.js";
import { type Draft, invalidStep, type Journal } from "./journal.js";
import { enterStep } from "./nesting.js";

export interface SteppingExecution extends SingleExecution {
  readonly snoozing: boolean;
  /** The handler has called `ctx.transaction` or `ctx.completeIn`. */
  readonly commitsItself: boolean;
  /** Has the run end without using an attempt, whatever its handler does. */
  postpone(snooze: Snooze): void;
}

export type Snooze = Omit<Extract<Outcome, { kind: "snooze" }>, "id" | "token" | "kind">;

/** The work of one `ctx.step`, up to its stored outcome. It throws what ends the run instead. */
export class StepWork {
  readonly #execution: SteppingExecution;
  readonly #began = performance.now();
  #inDoubt = false;

  constructor(
    private readonly journal: Journal,
    execution: SteppingExecution,
    private readonly draft: Draft,
  ) {
    this.#execution = execution;
  }

  async run(owner: object, work: (tx?: unknown) => unknown, transaction: boolean): Promise<StepRecord> {
    const { journal, draft } = this;
    const { held, worker } = this.#execution;
    const { name } = draft.details;
    const step = enterStep(owner, name);
    const perform: () => Promise<Draft | StepRecord> = transaction
      ? () => this.#transact((tx) => step.within(() => work(tx)))
      : async () => this.#ended(await step.within(work));
    let done: Draft | StepRecord;
    try {
      const { telemetry } = worker;
      done = await (telemetry?.step?.({ job: summaryOf(held.claim), name, kind: "step" }, perform) ?? perform());
    } catch (error) {
      if (!this.#isFinal(error)) throw error;
      done = journal.end(this.#timed(), { error: describeFailure(error) });
    } finally {
      step.end();
    }
    return "finishedAt" in done ? done : journal.write(done);
  }

  #timed(): Draft {
    return { ...this.draft, took: Math.round(performance.now() - this.#began) };
  }

  #ended(result: unknown): Draft {
    const execution = this.#execution;
    // Work that never looked at the signal was done in full, and storing it saves doing it again.
    if (execution.heededAbort || !this.journal.isHeld()) throw new AbortedError(execution.abortCode ?? "claim_lost");
    try {
      return this.journal.end(this.#timed(), { value: encode(result, "result", execution.worker.maxPayloadBytes) });
    } catch (cause) {
      const problem =
        cause instanceof ValidationError ? `${cause.field}: ${cause.problem}` : describeFailure(cause).message;
      throw invalidStep(this.draft.details.name, `gave a result that cannot be stored (${problem})`);
    }
  }

  #isFinal(error: unknown): boolean {
    const { abortCode, snoozing, held, task } = this.#execution;
    if (abortCode || snoozing || this.#inDoubt || !this.journal.isHeld()) return false;
    return isPermanent(error) || held.claim.attempts + 1 >= maxAttemptsFor(held.claim, task.spec);
  }

  async #transact(work: (tx: unknown) => unknown): Promise<StepRecord> {
    const { journal } = this;
    const execution = this.#execution;
    const { held, worker } = execution;
    const transact = journal.store.transact?.bind(journal.store);
    if (!transact) throw unsupported(worker.backend, "transact");
    // A write of the job that landed after the transaction's snapshot would make the step's own write conflict.
    await held.recording;
    await execution.progressWriter?.written;
    let ended: Draft | undefined;
    function* body(step: StepWork, tx: unknown): Flow<StepWrite> {
      // It may have waited long for a connection.
      if (!worker.lease.holds() || execution.abortCode) throw new AbortedError(execution.abortCode ?? "claim_lost");
      ended = step.#ended(yield* wait(work(tx)));
      const { error } = ended.details;
      // There was no room for its result, so its writes must not stand either.
      if (error) throw new PermanentError(error.message);
      return journal.toWrite(ended);
    }
    worker.transactions++;
    try {
      const run = (tx: unknown) => execution.unlessAbandoned(drive(body(this, tx)));
      return journal.accept(await transact(run, worker.config.lease));
    } catch (error) {
      // The next run finds the step's record if the commit took effect, and so no failure may be stored over it.
      this.#inDoubt = ended !== undefined && error instanceof UnknownOutcomeError;
      if (this.#inDoubt) execution.postpone({ delay: 0 });
      throw error;
    } finally {
      worker.transactions--;
      if (ended) journal.withdraw(ended);
    }
  }
}
