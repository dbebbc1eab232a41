import { setTimeout as sleep } from "node:timers/promises";
import type { Failure } from "../../backend/backend.js";
import type { JobSettings, JournalMarks } from "../../backend/job.js";
import type { StepDetails, StepRecord, StepWrite } from "../../backend/steps.js";
import { AbortedError, UnknownOutcomeError, ValidationError } from "../../errors.js";
import type { ParsedJob } from "../../job/define.js";
import { describeFailure, isPermanent } from "../../job/failure.js";
import { maxCrashesOf } from "../../policy/defaults.js";
import { enclose } from "../../producer/enclosing-transaction.js";
import { unsupported } from "../../runtime/features.js";
import { defuse } from "../../support/callbacks.js";
import { type Awaitable, drive, type Flow, isThenable } from "../../support/flow.js";
import { encodeResult } from "../../support/json.js";
import { abortedError } from "../running/own-commit.js";
import { summaryOf } from "../settling/ending.js";
import { delayAfter, maxAttemptsFor } from "../settling/verdict.js";
import { type Draft, invalidStep, type Journal } from "./journal.js";
import { enterStep, leaveStep, type Working, within } from "./nesting.js";
import type { SteppingExecution } from "./stepping-execution.js";

export type Undo = (result: unknown, tx?: unknown) => unknown;

/** What is left out is the job's. */
export interface WorkOptions extends Pick<JobSettings, "maxAttempts" | "maxCrashes" | "timeout"> {
  transaction?: boolean;
  backoff?: ParsedJob["backoff"];
  undo?: Undo;
}

/** Whether a try began and left no outcome, so that its effect may have come about. */
export const isInDoubt = ({ atWork, inDoubt, order }: StepDetails) => order === undefined && Boolean(atWork ?? inDoubt);

function afterEarlierTry(stored: StepDetails): StepDetails {
  const { atWork, lastError, retryAfter, ...details } = stored;
  return atWork ? { ...details, crashes: (details.crashes ?? 0) + 1, inDoubt: true } : details;
}

/** One try of a step's work, or of its undo, up to what is stored of it. */
export class StepWork {
  /** Set once it has failed with tries left: how many milliseconds to wait for the next. */
  retryDelay: number | undefined;
  /** Its final failure is stored, or is being. */
  hasFailed = false;
  readonly #began = performance.now();
  readonly #step: Working;
  #draft: Draft;
  #recorded = false;
  #worked = false;
  #leaving: Promise<unknown> | undefined;
  /** Its end is stored, or may be, so nothing else may be written over that. */
  #decided = false;
  /** What the work gave, if that could not be stored. */
  #unstored: { result: unknown } | undefined;

  constructor(
    private readonly journal: Journal,
    private readonly execution: SteppingExecution,
    draft: Draft,
    private readonly options: WorkOptions,
    private readonly steps: { readonly areSideBySide: boolean },
  ) {
    const { held, task } = execution;
    const isNew = draft.startedAt === undefined;
    const details = isNew ? draft.details : afterEarlierTry(draft.details);
    // A crash in a try that had left no record is blamed on whichever steps come next.
    const leavesRecords = details.kind === "undo" || options.undo || options.maxCrashes;
    if (isNew && !leavesRecords && journal.crashes) details.crashes = journal.crashes;
    if (options.undo) details.undo = true;
    this.#draft = isNew ? draft : { ...draft, details };
    this.#step = {
      run: steps,
      name: details.name,
      over: false,
      sawSignal: false,
      attempt: (details.failures ?? 0) + 1,
      maxAttempts: options.maxAttempts ?? maxAttemptsFor(held.claim, task.spec),
      timeout: options.timeout === undefined ? undefined : new AbortController(),
    };
  }

  get name(): string {
    return this.#step.name;
  }

  /** With `recorded`, its start is stored before its work begins. Throws what ends the run instead. */
  async run(work: (tx?: unknown) => unknown, recorded: boolean): Promise<StepRecord> {
    const { journal, execution, options } = this;
    const { held, worker } = execution;
    const step = this.#step;
    const { crashes = 0, kind } = this.#draft.details;
    const maxCrashes = options.maxCrashes ?? maxCrashesOf(held.claim.settings);
    if (crashes >= maxCrashes) {
      const message = `The job's worker was lost ${crashes} time(s) while running ${kind} ${JSON.stringify(step.name)}`;
      return journal.write(this.#end({ error: { name: "CrashedError", message, code: "crashed" } }));
    }
    const countsCrashes = crashes > 0 || kind === "undo" || options.maxCrashes !== undefined;
    if (recorded || countsCrashes || options.undo) await this.#recordStart(countsCrashes ? maxCrashes : undefined);
    this.#worked = true;
    enterStep();
    const timed = (tx?: unknown) => this.#withinTimeout(within(step, () => work(tx)));
    const perform: () => Promise<Draft | StepRecord> = options.transaction
      ? () => this.#transact(timed)
      : async () => this.#succeed(await timed());
    let done: Draft | StepRecord;
    try {
      done = await (worker.telemetry?.step?.({ job: summaryOf(held.claim), name: step.name, kind }, perform) ??
        perform());
    } catch (error) {
      const failure = await this.#fail(error);
      if (failure && !execution.abortCode) return failure;
      throw this.#timedOut ? this.#timeoutError : error;
    } finally {
      leaveStep(step);
    }
    if ("finishedAt" in done) return done;
    // Work that was abandoned has returned after all, and its job is still held.
    if (this.#leaving) await this.#leaving;
    return journal.write(done);
  }

  /** For work that has not returned when its run ends, and may never. */
  abandon(): Promise<unknown> {
    return this.#fail(abortedError(this.execution));
  }

  get #timedOut() {
    const { abortCode, abortedForStep } = this.execution;
    return this.#step.timeout?.signal.aborted || (abortCode === "timeout" && !abortedForStep);
  }

  get #timeoutError(): unknown {
    return this.#step.timeout?.signal.reason ?? new AbortedError("timeout");
  }

  async #recordStart(maxCrashes: number | undefined) {
    const { journal, execution } = this;
    const { details } = this.#draft;
    const marks: JournalMarks = { undo: details.kind === "undo" ? "begun" : details.undo && "possible", maxCrashes };
    const starting = { ...this.#draft, details: { ...details, atWork: true as const }, marks };
    this.#recorded = true;
    await journal.write(starting);
    if (execution.worker.lease.holds() && !execution.abortCode) return;
    await this.#leave();
    throw abortedError(execution);
  }

  /** As with a job's timeout, the work is told, and has `abortGrace` to end. */
  #withinTimeout(working: unknown): unknown {
    const { execution, options } = this;
    const { timeout } = this.#step;
    if (!timeout || !isThenable(working)) return working;
    const ended = new AbortController();
    const overdue = async () => {
      await sleep(options.timeout, undefined, ended);
      const message = `Step ${JSON.stringify(this.name)} ran past its timeout of ${options.timeout} ms`;
      timeout.abort(new AbortedError("timeout", message));
      // The work may have the signal that the handler read, which is the whole run's.
      if (execution.sharedSignal && !execution.abortCode) {
        execution.abortedForStep = true;
        execution.abort("timeout");
      }
      await sleep(execution.worker.config.abortGrace, undefined, ended);
      defuse(Promise.resolve(working).then((result) => this.#undoUnstored({ result })));
      throw this.#timeoutError;
    };
    return Promise.race([execution.outlasts(working), overdue()]).finally(() => ended.abort());
  }

  /** Stores what there is to store of a try that has no result. Gives the record if that is its final failure. */
  async #fail(thrown: unknown): Promise<StepRecord | undefined> {
    const { journal, execution, options } = this;
    if (this.#decided || !journal.isHeld()) return;
    // A request that was given up may have arrived all the same.
    if (this.#worked && (this.#timedOut || execution.abortCode)) this.#draft.details.inDoubt = true;
    if (!this.#timedOut && (execution.abortCode || execution.snoozing)) return void (await this.#leave());
    const cause = this.#timedOut ? this.#timeoutError : thrown;
    const error = describeFailure(cause);
    const { attempt, maxAttempts } = this.#step;
    this.#draft.details.failures = attempt;
    if (attempt < maxAttempts && !isPermanent(cause)) {
      const backoff = options.backoff ?? execution.held.claim.settings.backoff ?? execution.task.spec.backoff;
      const report = (problem: unknown) => execution.worker.events.report(problem, "A backoff function failed");
      const delay = delayAfter(backoff, attempt, cause, report);
      // Were the whole job to wait, so would the failures, deadlines and retries of the steps beside this one.
      this.retryDelay = this.steps.areSideBySide && this.#draft.details.kind === "step" ? 0 : delay;
      const lastError = { name: error.name, message: error.message, code: error.code };
      return void (await this.#leave(lastError, delay - this.retryDelay));
    }
    this.hasFailed = true;
    this.#decided = true;
    // The work's own refusal settles what its earlier tries did. A result that cannot be stored shows an effect.
    if (isPermanent(cause)) this.#draft.details.inDoubt = this.#unstored && true;
    if (await this.#undoUnstored()) {
      this.#draft.details.inDoubt = undefined;
      this.#draft.marks = { undo: "begun" };
    }
    return journal.write(this.#end({ error }));
  }

  /** Ends a try that another may follow. With `ownDelay`, the step alone waits that long for it. */
  async #leave(lastError?: Failure, ownDelay = 0) {
    const { journal } = this;
    this.#decided = true;
    const draft = { ...this.#draft, details: { ...this.#draft.details, lastError }, took: this.#took };
    const write = async () => {
      const { startedAt, took, details } = draft;
      if (ownDelay)
        details.retryAfter = ownDelay + (startedAt === undefined ? took : (await journal.now()) - startedAt);
      return journal.write(draft);
    };
    if (lastError || this.#recorded) this.#leaving = write();
    await this.#leaving;
  }

  /** Undoes the work now, since no unwinding will have its result. Says whether it did. */
  async #undoUnstored(unstored = this.#unstored): Promise<boolean> {
    const { undo, transaction } = this.options;
    if (!undo || transaction || !unstored || !this.hasFailed) return false;
    this.#unstored = undefined;
    const { held, worker } = this.execution;
    try {
      await undo(unstored.result);
      return true;
    } catch (error) {
      worker.events.report(error, `The undo of step ${JSON.stringify(this.name)} of job ${held.claim.id} failed`);
      return false;
    }
  }

  get #took() {
    return Math.round(performance.now() - this.#began);
  }

  #end(outcome: Parameters<Journal["end"]>[1]): Draft {
    this.#decided = true;
    const { details } = this.#draft;
    const staysInDoubt = "error" in outcome && details.undo && !this.options.transaction;
    const known = details.inDoubt && !staysInDoubt ? { ...details, inDoubt: undefined } : details;
    return this.journal.end({ ...this.#draft, details: known, took: this.#took }, outcome);
  }

  #succeed(result: unknown): Draft {
    const { execution, journal } = this;
    const { sawSignal, timeout, name } = this.#step;
    const { kind, undo } = this.#draft.details;
    this.#unstored = { result };
    if (this.hasFailed || !journal.isHeld()) {
      void this.#undoUnstored();
      throw abortedError(execution);
    }
    // Work that cannot have seen the signal was done in full, and storing it saves doing it again. After a cancel,
    // even a part of it must be undone.
    const aborted = execution.abortCode ? !(undo && execution.abortCode === "cancelled") : timeout?.signal.aborted;
    if (aborted && (execution.sharedSignal || sawSignal)) throw abortedError(execution);
    let value = "";
    try {
      // No one reads what an undo gives.
      if (kind !== "undo") value = encodeResult(result, execution.worker.maxPayloadBytes);
    } catch (cause) {
      const problem =
        cause instanceof ValidationError ? `${cause.field}: ${cause.problem}` : describeFailure(cause).message;
      throw invalidStep(name, `gave a result that cannot be stored (${problem})`);
    }
    journal.requireRoom(name, value);
    this.#unstored = this.retryDelay = undefined;
    return this.#end({ value });
  }

  async #transact(work: (tx: unknown) => Awaitable<unknown>): Promise<StepRecord> {
    const { journal, execution } = this;
    const { held, worker } = execution;
    const transact = journal.store.transact?.bind(journal.store);
    if (!transact) throw unsupported(worker.backend, "transact");
    // A write of the job that landed after the transaction's snapshot would make the step's own write conflict.
    await held.recording;
    await execution.progressWriter?.written;
    let ended: StepWrite | undefined;
    function* body(step: StepWork, tx: unknown): Flow<StepWrite> {
      // It may have waited long for a connection.
      if (!worker.lease.holds() || execution.abortCode) throw abortedError(execution);
      ended = journal.toWrite(step.#succeed(yield* enclose(worker.backend, tx, work)));
      return ended;
    }
    worker.transactions++;
    try {
      const stored = await transact((tx) => execution.unlessAbandoned(drive(body(this, tx))), worker.config.lease);
      return journal.accept(ended as StepWrite, stored);
    } catch (error) {
      // The next run finds the step's record if the commit took effect.
      if (ended && error instanceof UnknownOutcomeError) execution.decide({ kind: "snooze", delay: 0 });
      else if (ended) this.#decided = false;
      throw error;
    } finally {
      worker.transactions--;
      if (ended) journal.withdraw(ended);
    }
  }
}
