import type { Failure, Outcome } from "../../backend/backend.js";
import type { StepRecord, StepWrite } from "../../backend/steps.js";
import { PermanentError, UnknownOutcomeError, ValidationError } from "../../errors.js";
import { describeFailure, isPermanent } from "../../job/failure.js";
import { enclose } from "../../producer/enclosing-transaction.js";
import { unsupported } from "../../runtime/features.js";
import { drive, type Flow } from "../../support/flow.js";
import { encode } from "../../support/json.js";
import { abortedError, type SingleExecution } from "../running/own-commit.js";
import { summaryOf } from "../settling/ending.js";
import { maxAttemptsFor } from "../settling/verdict.js";
import { type Draft, invalidStep, type Journal } from "./journal.js";
import { enterStep, leaveStep, type Working, within } from "./nesting.js";

export interface SteppingExecution extends SingleExecution {
  readonly snoozing: boolean;
  /** The handler has called `ctx.transaction` or `ctx.completeIn`. */
  readonly commitsItself: boolean;
  /** `ctx.signal` has been read outside any step, so the work of any may have it. */
  readonly sharedSignal: boolean;
  /** Has the run end without using an attempt, whatever its handler does. */
  postpone(snooze: Snooze): void;
}

export type Snooze = Omit<Extract<Outcome, { kind: "snooze" }>, "id" | "token" | "kind">;

/** The work of one `ctx.step`, up to its stored outcome. */
export class StepWork {
  readonly #began = performance.now();
  readonly #step: Working;
  /** As of its start, since a step beside it may renew the job's attempts before it fails. */
  readonly #isLastAttempt: boolean;
  /** It has an outcome that is stored, or may be, so no other may be written over that. */
  #decided = false;

  constructor(
    private readonly journal: Journal,
    private readonly execution: SteppingExecution,
    private readonly draft: Draft,
    run: object,
  ) {
    const { held, task } = execution;
    this.#isLastAttempt = held.claim.attempts + 1 >= maxAttemptsFor(held.claim, task.spec);
    this.#step = enterStep(run, draft.details.name);
  }

  /** Throws what ends the run instead. */
  async run(work: (tx?: unknown) => unknown, transaction: boolean): Promise<StepRecord> {
    const { journal, execution } = this;
    const { held, worker } = execution;
    const step = this.#step;
    const perform: () => Promise<Draft | StepRecord> = transaction
      ? () => this.#transact((tx) => within(step, () => work(tx)))
      : async () => this.#succeed(await within(step, work));
    let done: Draft | StepRecord;
    try {
      done = await (worker.telemetry?.step?.({ job: summaryOf(held.claim), name: step.name, kind: "step" }, perform) ??
        perform());
    } catch (error) {
      const mayStore = !this.#decided && !execution.abortCode && !execution.snoozing && journal.isHeld();
      if (!mayStore || !(this.#isLastAttempt || isPermanent(error))) throw error;
      done = this.#end({ error: describeFailure(error) });
    } finally {
      leaveStep(step);
    }
    return "finishedAt" in done ? done : journal.write(done);
  }

  /** Stores a failure for work that has no outcome, and may never return. */
  giveUp(error: Failure): Promise<StepRecord> | undefined {
    return this.#decided ? undefined : this.journal.write(this.#end({ error }));
  }

  #end(outcome: Parameters<Journal["end"]>[1]): Draft {
    this.#decided = true;
    return this.journal.end({ ...this.draft, took: Math.round(performance.now() - this.#began) }, outcome);
  }

  #succeed(result: unknown): Draft {
    const { execution } = this;
    // Work that cannot have seen the signal was done in full, and storing it saves doing it again.
    const cutShort = execution.abortCode && (execution.sharedSignal || this.#step.sawSignal);
    if (cutShort || this.#decided || !this.journal.isHeld()) throw abortedError(execution);
    try {
      return this.#end({ value: encode(result, "result", execution.worker.maxPayloadBytes) });
    } catch (cause) {
      const problem =
        cause instanceof ValidationError ? `${cause.field}: ${cause.problem}` : describeFailure(cause).message;
      throw invalidStep(this.#step.name, `gave a result that cannot be stored (${problem})`);
    }
  }

  async #transact(work: (tx: unknown) => unknown): Promise<StepRecord> {
    const { journal, execution } = this;
    const { held, worker } = execution;
    const transact = journal.store.transact?.bind(journal.store);
    if (!transact) throw unsupported(worker.backend, "transact");
    // A write of the job that landed after the transaction's snapshot would make the step's own write conflict.
    await held.recording;
    await execution.progressWriter?.written;
    let ended: Draft | undefined;
    function* body(step: StepWork, tx: unknown): Flow<StepWrite> {
      // It may have waited long for a connection.
      if (!worker.lease.holds() || execution.abortCode) throw abortedError(execution);
      ended = step.#succeed(yield* enclose(worker.backend, tx, work));
      // There was no room for its result, so its writes must not stand either.
      if (ended.details.error) throw new PermanentError(ended.details.error.message);
      return journal.toWrite(ended);
    }
    worker.transactions++;
    try {
      return journal.accept(
        await transact((tx) => execution.unlessAbandoned(drive(body(this, tx))), worker.config.lease),
      );
    } catch (error) {
      // The next run finds the step's record if the commit took effect.
      if (ended && error instanceof UnknownOutcomeError) execution.postpone({ delay: 0 });
      else if (ended) this.#decided = false;
      throw error;
    } finally {
      worker.transactions--;
      if (ended) journal.withdraw(ended);
    }
  }
}
