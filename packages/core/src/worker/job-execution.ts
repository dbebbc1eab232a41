import type { Outcome } from "../backend/backend.js";
import { requireFeature } from "../client/runtime.js";
import { AbortedError, PermanentError, StrandworkError, UnknownOutcomeError, ValidationError } from "../errors.js";
import type { JobContext } from "../job/context.js";
import { drive, type Flow, isThenable, wait } from "../support/flow.js";
import { type Duration, duration, parse } from "../support/input.js";
import { encode } from "../support/json.js";
import { poll } from "../support/time.js";
import { announce } from "./announce.js";
import { Ending, Execution, type Report, summaryOf } from "./execution.js";
import { type Holding, recordStart } from "./shift.js";
import { complete, failed, maxAttemptsFor, type Verdict } from "./verdict.js";

const progressBytes = 2 ** 16;

class Context implements JobContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly attempt: number;
  readonly #execution: JobExecution;

  constructor(execution: JobExecution) {
    const { claim } = execution.holding;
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
    return this.#execution.shift.client;
  }
  get maxAttempts() {
    return maxAttemptsFor(this.#execution.holding.claim, this.#execution.task.spec);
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
  readonly #term = this.shift.lease.term;
  #snoozed: number | undefined;
  #transaction: Promise<unknown> | undefined;
  #progress: { next: string | undefined; written: Promise<void> } | undefined;

  get holding(): Holding {
    return this.holdings[0] as Holding;
  }

  /** Not `async`: most jobs wait for nothing but their handler, and the frames would be a third of what they allocate. */
  run(): void {
    if (this.holding.claim.careful) void this.#runOnceRecorded();
    else this.#readPayload();
  }

  async #runOnceRecorded() {
    if (!(await recordStart(this.shift, this.holdings)).length) return this.end();
    // The process may have been frozen during that wait, and the lease's timer may not have run yet.
    this.shift.lease.holds();
    this.#readPayload();
  }

  #readPayload() {
    let payload: unknown;
    try {
      payload = this.task.payload(this.holding.claim);
    } catch (error) {
      return this.#refuse(error);
    }
    if (isThenable(payload)) void this.#callOnceRead(payload);
    else this.#call(payload);
  }

  async #callOnceRead(pending: PromiseLike<unknown>) {
    let payload: unknown;
    try {
      payload = await pending;
    } catch (error) {
      return this.#refuse(error);
    }
    this.shift.lease.holds();
    this.#call(payload);
  }

  #refuse(error: unknown) {
    const { claim } = this.holding;
    this.#report.error = error;
    this.#finish(error instanceof ValidationError ? failed(claim, error) : this.unsuccessful(claim, this.#report));
  }

  #call(payload: unknown) {
    const { task, shift } = this;
    this.#report.payload = payload;
    if (this.abortCode) return this.abandon();
    this.begin(this.holdings);
    try {
      const context = new Context(this);
      const result =
        shift.middleware.length && !task.hidden ? this.#callWrapped(payload, context) : task.run(payload, context);
      Promise.resolve(result).then(this.#returned.bind(this), this.#threw.bind(this));
    } catch (error) {
      this.#threw(error);
    }
  }

  #callWrapped(payload: unknown, context: Context) {
    return this.throughMiddleware([{ claim: this.holding.claim, payload }], () => this.task.run(payload, context));
  }

  #returned(result: unknown) {
    this.#report.result = result;
    if (this.#progress || this.#transaction) void this.#concludeOnceWritten(false);
    else this.#conclude(false);
  }

  #threw(error: unknown) {
    this.#report.error = error;
    void this.#concludeOnceWritten(true);
  }

  async #concludeOnceWritten(threw: boolean) {
    if (this.#progress) await this.#progress.written;
    try {
      if (this.#transaction) await this.#transaction;
    } catch (error) {
      // Even if the handler caught the error or never waited: its writes were not made, so the job is not done.
      if (!threw) this.#report.error = error;
      return this.#conclude(true);
    }
    this.#conclude(threw);
  }

  #conclude(threw: boolean) {
    const { claim, execution } = this.holding;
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
    this.#finish(this.unsuccessful(this.holding.claim, this.#report));
  }

  #finish(verdict: Verdict) {
    this.settle(this.holding, verdict, this.#report);
    this.end();
  }

  snooze(delay: Duration): never {
    // Noted as well as thrown, so that a handler's catch-all cannot turn it into a completion.
    this.#snoozed = parse(duration, delay, "delay");
    throw new StrandworkError("snoozed", "The job is snoozed; let this error end the handler");
  }

  progress(value: unknown): Promise<void> {
    const next = encode(value, "progress", progressBytes);
    const { holding, shift } = this;
    if (holding.execution !== this) return Promise.resolve();
    shift.events.emit("progress", { job: summaryOf(holding.claim), progress: value });
    this.#progress ??= { next: undefined, written: Promise.resolve() };
    const progress = this.#progress;
    const queued = progress.next !== undefined;
    progress.next = next;
    if (!queued) {
      progress.written = progress.written.then(async () => {
        const latest = progress.next as string;
        progress.next = undefined;
        try {
          const stored = await shift.backend.setProgress(holding.claim, latest);
          if (!stored && !this.#transaction) this.abort("claim_lost");
        } catch (error) {
          shift.events.report(error, "Could not store a job's progress");
        }
      });
    }
    // The write may be waiting for this job's own transaction, which must then not wait for the write.
    return this.#transaction ? Promise.resolve() : progress.written;
  }

  /** While its transaction commits, the claim's disappearance from the database is no loss. */
  override interrupt(holding: Holding, code: "cancelled" | "claim_lost"): void {
    if (code === "cancelled" || !this.#transaction) super.interrupt(holding, code);
  }

  transaction(work: (tx: unknown) => unknown): Promise<unknown> {
    if (this.#transaction)
      return Promise.reject(new PermanentError("ctx.transaction can be called only once in a run"));
    // Set before `work` is first called, which a synchronous backend does at once.
    this.#transaction = Promise.resolve();
    this.#transaction = this.#transact(work);
    this.#transaction.catch(() => {});
    return this.#transaction;
  }

  async #transact(work: (tx: unknown) => unknown): Promise<unknown> {
    const { holding, shift, task } = this;
    const { backend } = shift;
    const { claim } = holding;
    requireFeature(backend, "transact");
    const report: Report = { payload: this.#report.payload };
    let outcome: Outcome | undefined;
    const check = () => {
      if (this.cutShort || holding.execution !== this) throw new AbortedError(this.abortCode ?? "claim_lost");
    };
    function* body(tx: unknown): Flow<Outcome> {
      check();
      report.result = yield* wait(work(tx));
      check();
      outcome = complete(claim, yield* wait(task.completion(claim, report.result)));
      return outcome;
    }
    try {
      if (!(await backend.transact((tx) => drive(body(tx)), shift.config.lease))) {
        this.abort("claim_lost");
        throw new AbortedError("claim_lost");
      }
    } catch (error) {
      // If it is still in doubt, the retry that follows is fenced, so it takes effect only if the commit did not.
      if (!(outcome && error instanceof UnknownOutcomeError && (await this.#wasCommitted()))) throw error;
    }
    holding.execution = undefined;
    shift.onStored([holding]);
    announce(shift, new Ending(this, report), claim, outcome);
    return report.result;
  }

  /** While the lease has held, no one else can have ended the claim: if it is gone, the unanswered commit did. */
  async #wasCommitted(): Promise<boolean> {
    const { holding } = this;
    const { backend, events, id, lease, logger } = this.shift;
    logger.warn({ job: summaryOf(holding.claim) }, "A job's commit went unanswered");
    const undisturbed = () => lease.holds() && lease.term === this.#term && holding.execution === this;
    const ask = async () => {
      if (!undisturbed()) return false;
      try {
        // A write, because unlike a read it waits for a commit that is still under way.
        const [token] = await backend.transferLock([holding.claim], id);
        return token === null && undisturbed();
      } catch (error) {
        events.report(error, "Could not learn whether a job's transaction was committed");
        return null;
      }
    };
    return (await poll(ask)) === true;
  }
}
