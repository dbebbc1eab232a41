import { PermanentError, StrandworkError } from "../../errors.js";
import { requireFeature } from "../../runtime/features.js";
import { defuse } from "../../support/callbacks.js";
import { type Awaitable, isThenable } from "../../support/flow.js";
import { type Duration, duration, parse } from "../../support/input.js";
import { encode } from "../../support/json.js";
import type { HeldClaim } from "../held-claim.js";
import { summaryOf } from "../settling/ending.js";
import type { Verdict } from "../settling/verdict.js";
import { enclosingStep } from "../steps/nesting.js";
import { StepCalls } from "../steps/step-calls.js";
import type { Snooze } from "../steps/step-work.js";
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
  #snoozed: Snooze | undefined;
  #steps: StepCalls | undefined;
  sharedSignal = false;
  /** Takes what comes of a handler that a middleware has called. */
  #toMiddleware: { resolve(result: unknown): void; reject(error: unknown): void } | undefined;
  #onAbandon: Set<(error: unknown) => void> | undefined;
  #transaction: JobTransaction | undefined;
  #committed: Promise<unknown> | undefined;
  #completion: CallerCompletion | undefined;

  override get signal(): AbortSignal {
    const step = this.#enclosingStep;
    if (step) step.sawSignal = true;
    else this.sharedSignal = true;
    return super.signal;
  }

  get #enclosingStep() {
    return this.#steps && enclosingStep(this.#steps);
  }

  protected callHandler(payload: unknown) {
    const { task, worker } = this;
    const context = new Context(this);
    if (worker.middleware.length && !task.hidden) return this.#callWrapped(payload, context);
    try {
      Promise.resolve(task.run(payload, context)).then(this.#handlerReturned.bind(this), this.#handlerThrew.bind(this));
    } catch (error) {
      this.#handlerThrew(error);
    }
  }

  /** A handler whose steps wait never returns, but a middleware's `next` must. */
  #callWrapped(payload: unknown, context: Context) {
    const handler = () =>
      new Promise((resolve, reject) => {
        this.#steps = undefined;
        this.#toMiddleware = { resolve, reject };
        (async () => this.task.run(payload, context))().then(
          (result) => (this.#steps ? this.#steps.close({ result }) : resolve(result)),
          (error) => (this.#steps ? this.#steps.close({ error }) : reject(error)),
        );
      });
    const jobs = [{ claim: this.held.claim, payload }];
    this.throughMiddleware(jobs, handler).then(this.#returned.bind(this), this.#threw.bind(this));
  }

  #handlerReturned(result: unknown) {
    if (this.#steps) this.#steps.close({ result });
    else this.#returned(result);
  }

  #handlerThrew(error: unknown) {
    if (this.#steps) this.#steps.close({ error });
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
    if (this.#snoozed !== undefined && this.abortCode !== "cancelled") {
      return this.finish({ id: claim.id, token: claim.token, kind: "snooze", ...this.#snoozed });
    }
    const report = this.report;
    const verdict = threw || this.cutShort ? this.unsuccessful(claim, report) : this.completed(claim, report);
    if (isThenable(verdict)) void verdict.then(this.finish.bind(this));
    else this.finish(verdict);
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
    const amended = this.#steps && "error" in verdict ? this.#steps.amend(verdict, this.report.error) : verdict;
    if (isThenable(amended)) void amended.then(this.#settle.bind(this));
    else this.#settle(amended);
  }

  #settle(verdict: Verdict) {
    if (this.#steps?.journal.advanced && verdict.kind !== "release") verdict.advanced = true;
    this.settle(this.held, this.withProgress(verdict), this.report);
    this.end();
  }

  /** Progress that was kept beside the job goes into it with the outcome. */
  withProgress<V extends Verdict>(verdict: V): V {
    const writer = this.transacts && this.progressWriter;
    return writer ? Object.assign(verdict, { progress: writer.latest }) : verdict;
  }

  snooze(delay: Duration): never {
    // Noted as well as thrown, so that a handler's catch-all cannot turn it into a completion.
    this.postpone({ delay: parse(duration, delay, "delay") });
    throw new StrandworkError("snoozed", "The job is snoozed; let this error end the handler");
  }

  postpone(snooze: Snooze): void {
    this.#snoozed = snooze;
  }

  get snoozing(): boolean {
    return this.#snoozed !== undefined;
  }

  steps(onStored: () => void): StepCalls {
    if (this.#steps) return this.#steps;
    const { backend } = this.worker;
    requireFeature(backend, "steps");
    const done = this.#toMiddleware ?? { resolve: this.#returned.bind(this), reject: this.#threw.bind(this) };
    this.#steps = new StepCalls(this, backend.steps, done, onStored);
    return this.#steps;
  }

  progress(value: unknown): Promise<void> {
    const next = encode(value, "progress", progressBytes);
    const { held, worker } = this;
    if (held.execution !== this) return Promise.resolve();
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
    if (this.#enclosingStep) return defuse(Promise.reject(insideStep()));
    this.#transaction = new JobTransaction(this);
    this.#committed = defuse(this.#transaction.run(work, this.report.payload, this.#steps?.settled()));
    return this.#committed;
  }

  completeIn(tx: object, result?: unknown): Promise<void> {
    if (this.#transaction) throw bothWays();
    if (this.#enclosingStep) throw insideStep();
    // Its transaction is open, so it cannot wait for the step as ctx.transaction does. The next attempt finds that stored.
    if (this.#steps?.isAtWork)
      throw new StrandworkError("invalid", "ctx.completeIn was called while a step was still at work");
    this.worker.completingIn.add(this.held.claim.name);
    this.#completion ??= new CallerCompletion(this);
    return this.#completion.call(tx, { payload: this.report.payload, result });
  }
}
