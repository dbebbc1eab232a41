import { PermanentError, StrandworkError, ValidationError } from "../../errors.js";
import type { JobContext } from "../../job/context.js";
import { defuse } from "../../support/callbacks.js";
import { isThenable } from "../../support/flow.js";
import { type Duration, duration, parse } from "../../support/input.js";
import { encode } from "../../support/json.js";
import type { HeldClaim } from "../held-claim.js";
import { type Report, summaryOf } from "../settling/ending.js";
import { failed, maxAttemptsFor, type Verdict } from "../settling/verdict.js";
import { Execution } from "./execution.js";
import { JobTransaction } from "./job-transaction.js";
import { ProgressWriter } from "./progress.js";
import { recordStart } from "./record-start.js";

const progressBytes = 2 ** 16;

class Context implements JobContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly attempt: number;
  readonly #execution: JobExecution;

  constructor(execution: JobExecution) {
    const { claim } = execution.held;
    this.id = claim.id;
    this.name = claim.name;
    this.queue = claim.queue;
    this.attempt = claim.attempts + 1;
    this.#execution = execution;
  }

  // Getters, so that the methods work when destructured and cost nothing when they are not used.
  get signal() {
    return this.#execution.signal;
  }
  get client() {
    return this.#execution.worker.client;
  }
  get maxAttempts() {
    return maxAttemptsFor(this.#execution.held.claim, this.#execution.task.spec);
  }
  get progress() {
    return this.#execution.progress.bind(this.#execution);
  }
  get snooze() {
    return this.#execution.snooze.bind(this.#execution);
  }
  get transaction() {
    return this.#execution.transaction.bind(this.#execution) as JobContext["transaction"];
  }
}

export class JobExecution extends Execution {
  readonly #report: Report = { payload: undefined, result: undefined, error: undefined };
  readonly term = this.worker.lease.term;
  progressWriter: ProgressWriter | undefined;
  #snoozed: number | undefined;
  #transaction: JobTransaction | undefined;
  #committed: Promise<unknown> | undefined;

  get held(): HeldClaim {
    return this.heldClaims[0] as HeldClaim;
  }

  /** Not `async`: most jobs wait for nothing but their handler, and the frames would be a third of what they allocate. */
  run(): void {
    if (this.task.decline) void this.#decline(this.task.decline());
    else if (this.held.claim.careful) void this.#runOnceRecorded();
    else this.#readPayload();
  }

  async #decline(pending: Promise<{ snooze: number } | { error: Error }>) {
    const { claim } = this.held;
    const answer = await pending;
    if ("snooze" in answer)
      return this.#finish({ id: claim.id, token: claim.token, kind: "snooze", delay: answer.snooze });
    this.#report.error = answer.error;
    this.#finish(failed(claim, answer.error));
  }

  async #runOnceRecorded() {
    if (!(await recordStart(this.worker, this.heldClaims)).length) return this.end();
    // The process may have been frozen during that wait, and the lease's timer may not have run yet.
    this.worker.lease.holds();
    this.#readPayload();
  }

  #readPayload() {
    let payload: unknown;
    try {
      payload = this.task.payload(this.held.claim);
    } catch (error) {
      return this.#refuse(error);
    }
    if (isThenable(payload)) void this.#callOnceRead(payload);
    else this.#call(payload);
  }

  async #callOnceRead(pending: PromiseLike<unknown>) {
    this.startTimeout(this.heldClaims);
    let payload: unknown;
    try {
      payload = await pending;
    } catch (error) {
      return this.#refuse(error);
    }
    this.worker.lease.holds();
    this.#call(payload);
  }

  #refuse(error: unknown) {
    const { claim } = this.held;
    this.#report.error = error;
    this.#finish(error instanceof ValidationError ? failed(claim, error) : this.unsuccessful(claim, this.#report));
  }

  #call(payload: unknown) {
    const { task, worker } = this;
    this.#report.payload = payload;
    if (this.abortCode) return this.abandon();
    this.begin(this.heldClaims);
    try {
      const context = new Context(this);
      const result =
        worker.middleware.length && !task.hidden ? this.#callWrapped(payload, context) : task.run(payload, context);
      Promise.resolve(result).then(this.#returned.bind(this), this.#threw.bind(this));
    } catch (error) {
      this.#threw(error);
    }
  }

  #callWrapped(payload: unknown, context: Context) {
    return this.throughMiddleware([{ claim: this.held.claim, payload }], () => this.task.run(payload, context));
  }

  #returned(result: unknown) {
    this.#report.result = result;
    if (this.progressWriter || this.#transaction) void this.#concludeOnceWritten(false);
    else this.#conclude(false);
  }

  #threw(error: unknown) {
    this.#report.error = error;
    void this.#concludeOnceWritten(true);
  }

  async #concludeOnceWritten(threw: boolean) {
    if (this.progressWriter) await this.progressWriter.written;
    try {
      if (this.#transaction) await this.#committed;
    } catch (error) {
      // Even if the handler caught the error or never waited: its writes were not made, so the job is not done.
      if (!threw) this.#report.error = error;
      return this.#conclude(true);
    }
    this.#conclude(threw);
  }

  #conclude(threw: boolean) {
    const { claim, execution } = this.held;
    if (execution !== this) return this.end();
    if (this.#snoozed !== undefined && this.abortCode !== "cancelled") {
      return this.#finish({ id: claim.id, token: claim.token, kind: "snooze", delay: this.#snoozed });
    }
    const report = this.#report;
    const verdict = threw || this.cutShort ? this.unsuccessful(claim, report) : this.completed(claim, report);
    if (isThenable(verdict)) void verdict.then(this.#finish.bind(this));
    else this.#finish(verdict);
  }

  protected abandon(): void {
    this.#transaction?.abandon();
    this.#finish(this.unsuccessful(this.held.claim, this.#report));
  }

  #finish(verdict: Verdict) {
    this.settle(this.held, this.withProgress(verdict), this.#report);
    this.end();
  }

  /** Progress that was kept beside the job goes into it with the outcome. */
  withProgress<V extends Verdict>(verdict: V): V {
    const writer = this.#transaction && this.progressWriter;
    return writer ? Object.assign(verdict, { progress: writer.latest }) : verdict;
  }

  snooze(delay: Duration): never {
    // Noted as well as thrown, so that a handler's catch-all cannot turn it into a completion.
    this.#snoozed = parse(duration, delay, "delay");
    throw new StrandworkError("snoozed", "The job is snoozed; let this error end the handler");
  }

  progress(value: unknown): Promise<void> {
    const next = encode(value, "progress", progressBytes);
    const { held, worker } = this;
    if (held.execution !== this) return Promise.resolve();
    worker.events.emit("progress", { job: summaryOf(held.claim), progress: value });
    this.progressWriter ??= new ProgressWriter((latest) => this.#writeProgress(latest));
    this.progressWriter.report(next);
    // The write may be waiting for this job's own transaction, which must then not wait for the write.
    return this.#transaction ? Promise.resolve() : this.progressWriter.written;
  }

  async #writeProgress(progress: string) {
    const { backend, events } = this.worker;
    try {
      const stored = await backend.setProgress(this.held.claim, progress, this.transacts);
      if (!stored && !this.#transaction) this.abort("claim_lost");
    } catch (error) {
      events.report(error, "Could not store a job's progress");
    }
  }

  override get transacts(): boolean {
    return this.#transaction !== undefined;
  }

  /** While its transaction commits, the claim's disappearance from the database is no loss. */
  override interrupt(held: HeldClaim, code: "cancelled" | "claim_lost"): void {
    if (code === "cancelled" || !this.#transaction) super.interrupt(held, code);
  }

  transaction(work: (tx: unknown) => unknown): Promise<unknown> {
    if (this.#transaction)
      return defuse(Promise.reject(new PermanentError("ctx.transaction can be called only once in a run")));
    this.#transaction = new JobTransaction(this);
    this.#committed = defuse(this.#transaction.run(work, this.#report.payload));
    return this.#committed;
  }
}
