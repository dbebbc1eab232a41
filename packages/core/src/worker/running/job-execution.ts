import { AsyncResource } from "node:async_hooks";
import { type AbortCode, PermanentError, StrandworkError, UnwindingError } from "../../errors.js";
import { isFromStep } from "../../job/failure.js";
import { errorOfUnwinding } from "../../policy/unwinding.js";
import { defuse } from "../../support/callbacks.js";
import { type Awaitable, isThenable } from "../../support/flow.js";
import { type Duration, duration, parse } from "../../support/input.js";
import { encode } from "../../support/json.js";
import type { HeldClaim } from "../held-claim.js";
import { summaryOf } from "../settling/ending.js";
import type { Verdict } from "../settling/verdict.js";
import { HandlerCall } from "../steps/handler-call.js";
import { bytesOf } from "../steps/journal-room.js";
import { enclosingStep } from "../steps/nesting.js";
import { unwatched } from "../steps/plain-awaits.js";
import type { StepCalls } from "../steps/step-calls.js";
import type { Asker } from "../steps/step-promise.js";
import { persist } from "../steps/step-writer.js";
import type { Decision } from "../steps/stepping-execution.js";
import { CallerCompletion } from "./caller-completion.js";
import { Context } from "./job-context.js";
import { JobStart } from "./job-start.js";
import { JobTransaction } from "./job-transaction.js";
import { abortedError, committedEarly } from "./own-commit.js";
import { ProgressWriter, progressBytes } from "./progress.js";

const bothWays = () => new PermanentError("A run can use ctx.transaction or ctx.completeIn, but not both");

const insideStep = () =>
  new PermanentError(
    "ctx.transaction and ctx.completeIn end the job, and so cannot be used inside a step. Give the step { transaction: true }",
  );

export class JobExecution extends JobStart {
  readonly term = this.worker.lease.term;
  progressWriter: ProgressWriter | undefined;
  #decided: Decision | undefined;
  /** Unset for a handler that has never been seen to use a step, until it does. */
  #call: HandlerCall | undefined;
  sharedSignal = false;
  abortedForStep = false;
  #freeRoom: (() => void) | undefined;
  #onAbandon: Set<(error: unknown) => void> | undefined;
  #transaction: JobTransaction | undefined;
  #committed: Promise<unknown> | undefined;
  #completion: CallerCompletion | undefined;

  override get signal(): AbortSignal {
    const step = this.enclosingStep;
    if (step) step.sawSignal = true;
    else this.sharedSignal = true;
    return step?.timeout ? AbortSignal.any([super.signal, step.timeout.signal]) : super.signal;
  }

  get #steps(): StepCalls | undefined {
    return this.#call?.steps;
  }

  get enclosingStep() {
    return this.#steps && enclosingStep(this.#steps);
  }

  get isRepeating(): boolean {
    return this.#steps?.isRepeating === true;
  }

  override run(): void {
    const { journal } = this.held.claim.settings;
    const bytes = journal && bytesOf(journal);
    if (!bytes) super.run();
    else this.#freeRoom = this.worker.journalRoom.take(bytes, AsyncResource.bind(super.run.bind(this)));
  }

  protected callHandler(payload: unknown) {
    const { task, worker } = this;
    const context = new Context(this);
    if (worker.middleware.length && !task.hidden) return this.#callWrapped(payload, context);
    if (this.held.claim.settings.journal || worker.habits.of(task.spec) !== "none")
      return this.#newCall(payload).start((pinned) => this.#runHandler(pinned, context));
    try {
      Promise.resolve(task.run(payload, context)).then(this.#handlerReturned.bind(this), this.#handlerThrew.bind(this));
    } catch (error) {
      this.#handlerThrew(error);
    }
  }

  /** A job that unwinds ends with what it unwound for, so an error in its cleanup would otherwise show nowhere. */
  #runHandler(payload: unknown, context: Context): unknown {
    const { claim } = this.held;
    const unwinding = claim.settings.journal?.unwinding;
    const result = this.task.run(payload, context);
    if (!unwinding || unwinding.sealed) return result;
    const tell = (err: unknown) => {
      if (isFromStep(err) || this.snoozing || this.abortCode) return;
      this.worker.logger.warn({ job: summaryOf(claim), err }, "A job's cleanup threw");
    };
    unwatched(() => void Promise.resolve(result).catch(tell));
    return result;
  }

  #newCall(payload: unknown, done?: Asker): HandlerCall {
    this.#call?.end();
    this.#call = new HandlerCall(
      this,
      payload,
      done ?? { resolve: this.#returned.bind(this), reject: this.#threw.bind(this) },
    );
    return this.#call;
  }

  /** A handler whose steps wait never returns, but a middleware's `next` must. */
  #callWrapped(payload: unknown, context: Context) {
    const handler = () =>
      new Promise((resolve, reject) => {
        this.#newCall(payload, { resolve, reject }).start((pinned) => this.#runHandler(pinned, context));
      });
    const jobs = [{ claim: this.held.claim, payload }];
    this.throughMiddleware(jobs, handler).then(this.#returned.bind(this), this.#threw.bind(this));
  }

  #handlerReturned(result: unknown) {
    if (this.#call) this.#call.returned(result);
    else this.#returned(result);
  }

  #handlerThrew(error: unknown) {
    if (this.#call) this.#call.threw(error);
    else this.#threw(error);
  }

  #returned(result: unknown) {
    this.report.result = result;
    if (this.progressWriter || this.commitsItself) void this.#concludeOnceWritten(false);
    else this.#conclude(false);
  }

  #threw(error: unknown) {
    this.report.error = error;
    void this.#concludeOnceWritten(true);
  }

  async #concludeOnceWritten(threw: boolean) {
    if (this.progressWriter) await this.progressWriter.written;
    try {
      if (this.#transaction) await this.#committed;
      if (this.#completion && !(await this.#completion.committed())) throw this.#completion.error;
    } catch (error) {
      // Even if the handler caught the error or never waited: its writes were not made, so the job is not done.
      if (!threw || committedEarly(error)) this.report.error = error;
      return this.#conclude(true);
    }
    this.#conclude(threw);
  }

  #conclude(threw: boolean) {
    const { claim, execution } = this.held;
    this.handlerEnded();
    if (execution !== this) return this.end();
    if (this.#decided && this.abortCode !== "cancelled")
      return this.finish({ id: claim.id, token: claim.token, ...this.#decided });
    // A job that unwinds must not complete, whatever a middleware has made of its error.
    const verdict =
      threw || claim.settings.journal?.unwinding ? this.unsuccessful(claim, this.report) : this.#verdictOnReturn();
    if (isThenable(verdict)) void verdict.then(this.finish.bind(this));
    else this.finish(verdict);
  }

  #verdictOnReturn(): Verdict | Promise<Verdict> {
    const { held, report, worker } = this;
    const { claim } = held;
    if (!this.cutShort) return this.completed(claim, report);
    if (this.abortCode !== "cancelled" || !claim.settings.caller?.undoes) return this.unsuccessful(claim, report);
    // A child that was cancelled with its parent has done its work all the same, and only its result can undo that.
    return persist(
      () => worker.backend.findJobs({ ids: [claim.id] }, { limit: 1 }),
      () => held.execution === this,
      (error) => worker.events.report(error, "Could not learn why a child was cancelled"),
    )
      .catch(() => undefined)
      .then((jobs) =>
        jobs?.[0]?.settings.caller?.ended ? this.completed(claim, report) : this.unsuccessful(claim, report),
      );
  }

  /** A step that failed after an abort is not stored, so the handler's `catch` has yet to see its error. */
  protected override refusedForGood(thrown: unknown): boolean {
    return committedEarly(thrown) || (!this.#steps && super.refusedForGood(thrown));
  }

  protected abandon(): void {
    const giveUp = () => this.finish(this.unsuccessful(this.held.claim, this.report));
    for (const reject of this.#onAbandon ?? []) reject(abortedError(this));
    if (this.#completion) {
      // Its transaction may still hold the job, and the settler must not wait for that with other jobs' outcomes.
      this.end();
      void this.#completion.committed().then(giveUp);
    } else giveUp();
  }

  unlessAbandoned<T>(work: Awaitable<T>): T | Promise<T> {
    if (!isThenable(work)) return work;
    this.#onAbandon ??= new Set();
    const waiting = this.#onAbandon;
    return new Promise((resolve, reject) => {
      waiting.add(reject);
      void Promise.resolve(this.outlasts(work))
        .then(resolve, reject)
        .then(() => waiting.delete(reject));
    });
  }

  protected finish(verdict: Verdict): void {
    const amended = this.#steps?.amend(verdict, this.report.error) ?? verdict;
    const noting = verdict.kind === "cancel" && this.#noteForce();
    if (noting || isThenable(amended)) void Promise.all([amended, noting]).then(([last]) => this.#settle(last));
    else this.#settle(amended);
  }

  /** Only the job's row tells whether it will now unwind or end, and so which of the two to announce. */
  #noteForce(): Promise<void> | undefined {
    const journal = this.#steps?.journal;
    if (!journal?.head || journal.head.unwinding) return undefined;
    return this.worker.backend.findJobs({ ids: [this.held.claim.id] }, { limit: 1 }).then(
      ([job]) => journal.note({ forced: job?.settings.journal?.forced }),
      (error) => this.worker.events.report(error, "Could not learn whether a job was cancelled with force"),
    );
  }

  #settle(verdict: Verdict) {
    if (this.#steps?.journal.advanced && verdict.kind !== "release") verdict.advanced = true;
    this.settle(this.held, this.withProgress(verdict), this.report);
    this.end();
  }

  protected override end(): void {
    if (this.ended) return;
    this.#call?.end();
    this.#freeRoom?.();
    super.end();
  }

  override abort(code: AbortCode, grace?: number): void {
    super.abort(code, grace);
    this.#steps?.onAbort();
  }

  /** Progress that was kept beside the job goes into it with the outcome. */
  withProgress<V extends Verdict>(verdict: V): V {
    const writer = this.transacts && this.progressWriter;
    return writer ? Object.assign(verdict, { progress: writer.latest }) : verdict;
  }

  snooze(delay: Duration): never {
    const { journal } = this.held.claim.settings;
    // It is a wait like any other, and a job that polls would never get to its undos.
    if (journal?.unwinding && !this.enclosingStep) throw new UnwindingError("ctx.snooze", errorOfUnwinding(journal));
    // Noted as well as thrown, so that a handler's catch-all cannot turn it into a completion.
    this.decide({ kind: "snooze", delay: parse(duration, delay, "delay") });
    throw new StrandworkError("snoozed", "The job is snoozed; let this error end the handler");
  }

  decide(decision: Decision): void {
    this.#decided = decision;
  }

  get snoozing(): boolean {
    return this.#decided !== undefined;
  }

  steps(): StepCalls {
    return (this.#call ?? this.#newCall(this.report.payload)).useSteps();
  }

  progress(value: unknown): Promise<void> {
    const next = encode(value, "progress", progressBytes);
    const { held, worker } = this;
    if (held.execution !== this) return Promise.resolve();
    if (this.isRepeating) return unwatched(() => this.steps().lull());
    worker.events.emit("progress", { job: summaryOf(held.claim), progress: value });
    this.progressWriter ??= new ProgressWriter((latest) => this.#writeProgress(latest));
    this.progressWriter.report(next);
    this.#steps?.stayFor(this.progressWriter.written);
    // The write may be waiting for this job's own transaction, which must then not wait for the write.
    return this.commitsItself || this.#steps?.transacts ? Promise.resolve() : this.progressWriter.written;
  }

  async #writeProgress(progress: string) {
    const { backend, events } = this.worker;
    try {
      const stored = await backend.setProgress(this.held.claim, progress, this.transacts);
      if (!stored && !this.commitsItself) this.abort("claim_lost");
    } catch (error) {
      events.report(error, "Could not store a job's progress");
    }
  }

  get commitsItself(): boolean {
    return this.#transaction !== undefined || this.#completion !== undefined;
  }

  override get transacts(): boolean {
    return this.commitsItself || this.#steps?.transacts || this.worker.completingIn.has(this.held.claim.name);
  }

  /** While its transaction commits, the claim's disappearance from the database is no loss. */
  override interrupt(held: HeldClaim, code: "cancelled" | "claim_lost"): void {
    if (code === "cancelled" || !this.commitsItself) super.interrupt(held, code);
  }

  transaction(work: (tx: unknown) => unknown): Promise<unknown> {
    if (this.#transaction)
      return defuse(Promise.reject(new PermanentError("ctx.transaction can be called only once in a run")));
    if (this.#completion) return defuse(Promise.reject(bothWays()));
    if (this.enclosingStep) return defuse(Promise.reject(insideStep()));
    const replayed = unwatched(() => this.#steps?.beforeCompleting());
    if (replayed) return defuse(replayed.then(() => this.transaction(work)));
    this.#transaction = new JobTransaction(this);
    this.#committed = defuse(this.#transaction.run(work, this.report.payload, this.#steps?.settled()));
    return this.#committed;
  }

  completeIn(tx: object, result?: unknown): Promise<void> {
    if (this.#transaction) throw bothWays();
    if (this.enclosingStep) throw insideStep();
    this.#steps?.requireReady();
    this.worker.completingIn.add(this.held.claim.name);
    this.#completion ??= new CallerCompletion(this);
    return this.#completion.call(tx, { payload: this.report.payload, result });
  }
}
