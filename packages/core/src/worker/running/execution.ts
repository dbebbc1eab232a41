import { AsyncResource } from "node:async_hooks";
import type { Claim } from "../../backend/job.js";
import { type AbortCode, AbortedError } from "../../errors.js";
import type { MiddlewareContext } from "../../job/context.js";
import { isPermanent } from "../../job/failure.js";
import type { Completion, Task } from "../../job/task.js";
import { defuse } from "../../support/callbacks.js";
import { isThenable } from "../../support/flow.js";
import type { WorkerContext } from "../context.js";
import type { HeldClaim, RunningHandler } from "../held-claim.js";
import { endLog } from "../logging/job-log.js";
import { Ending, type Report, summaryOf } from "../settling/ending.js";
import { aborted, complete, failed, failedAttempt, release, type Verdict } from "../settling/verdict.js";

function refused(claim: Claim, report: Report, error: unknown): Verdict {
  report.error = error;
  return failed(claim, error);
}

const completedLater = (claim: Claim, report: Report, completion: PromiseLike<Completion>) =>
  Promise.resolve(completion).then(
    (done) => complete(claim, done),
    (error) => refused(claim, report, error),
  );

/** A scope of its own, so that a store which one handler enters is not there for the next. */
function runApart(this: Execution) {
  new AsyncResource("strandwork.job").runInAsyncScope(this.run, this);
}

/** One call of a handler, from the moment that it has a slot until it returns or is abandoned. */
export abstract class Execution implements RunningHandler {
  index = -1;
  abortCode: AbortCode | undefined;
  protected ended = false;
  began = false;
  #controller: AbortController | undefined;
  #abandonAt: number | undefined;
  #timer: NodeJS.Timeout | undefined;
  #abortedAt: number | undefined;
  #cancelled = false;
  /** The handler, and calls of the user's that may outlast it, while they have not returned. */
  #atWork = 0;
  #abandoned = false;

  constructor(
    readonly worker: WorkerContext,
    readonly task: Task,
    readonly heldClaims: HeldClaim[],
    readonly startedAt: number,
    private readonly onEnd: (execution: Execution, now: number) => void,
  ) {
    worker.executions.add(this);
    for (const held of heldClaims) held.execution = this;
  }

  /** Runs it with the `AsyncLocalStorage` stores that `startWorker` was called with, whatever made room for it. */
  start(): void {
    this.worker.scope.runInAsyncScope(runApart, this);
    this.worker.blocks.note(this, performance.now());
  }

  abstract run(): void;

  /** Made on first use: most handlers never ask, and one costs more than the rest of a short job. */
  get signal(): AbortSignal {
    // A handler that has blocked the event loop asks before the lease's timer has had its turn.
    this.worker.lease.holds();
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.abortCode) this.#controller.abort(new AbortedError(this.abortCode));
    }
    return this.#controller.signal;
  }

  /** For a handler that has a signal of its own, and has looked at that. */
  protected heedAbort(): void {
    void this.signal;
  }

  get transacts(): boolean {
    return false;
  }

  abort(code: AbortCode, grace = this.worker.config.abortGrace): void {
    this.#abortedAt ??= performance.now();
    this.#cancelled ||= code === "cancelled";
    // A later abort can shorten the grace, and never lengthen it.
    const abandonAt = performance.now() + grace;
    if (this.ended || abandonAt >= (this.#abandonAt ?? Infinity)) return;
    this.#abandonAt = abandonAt;
    this.abortCode ??= code;
    this.#setTimer(grace, () => this.abandon());
    this.#controller?.abort(new AbortedError(code));
  }

  interrupt(_held: HeldClaim, code: AbortCode): void {
    this.abort(code);
  }

  protected abstract abandon(): void;

  /**
   * A handler that returns after an abort may have cut its work short. If it never looked at the signal it cannot
   * have, and so finished work does not run again. A cancel stands all the same, so that nothing follows from the job.
   */
  get cutShort(): boolean {
    return this.abortCode !== undefined && (this.#cancelled || this.#controller !== undefined);
  }

  /** Whether the handler has refused the job for good, and not because of an abort. */
  protected refusedForGood(thrown: unknown): boolean {
    return !this.cutShort && isPermanent(thrown);
  }

  /** For the handler, and before that for an asynchronous schema, which can hang as well. */
  protected startTimeout(jobs: HeldClaim[]): void {
    const timeout = jobs[0]?.claim.settings.timeout ?? this.task.spec.timeout;
    if (timeout !== undefined && !this.abortCode) this.#setTimer(timeout, () => this.abort("timeout"));
  }

  protected begin(jobs: HeldClaim[]): void {
    const { events } = this.worker;
    this.began = true;
    this.#atWork++;
    this.startTimeout(jobs);
    if (this.task.hidden || !events.has("started")) return;
    for (const { claim } of jobs) events.emit("started", { job: summaryOf(claim) });
  }

  /** To be called just before the verdict on what the handler returned or threw. */
  protected handlerEnded(): void {
    this.#atWork--;
  }

  /** The job keeps its keys until this has ended too. */
  outlasts<T>(work: T): T {
    if (!isThenable(work)) return work;
    this.#atWork++;
    return Promise.resolve(work).finally(() => {
      if (!--this.#atWork && this.#abandoned) for (const held of this.heldClaims) this.worker.abandoned.release(held);
    }) as T;
  }

  protected throughMiddleware(jobs: { claim: Claim; payload: unknown }[], handler: () => unknown): Promise<unknown> {
    const { client, middleware } = this.worker;
    const execution = this;
    const context: MiddlewareContext = {
      name: this.task.spec.name,
      version: this.task.spec.version ?? 1,
      client,
      jobs: jobs.map(({ claim, payload }) => ({
        ...summaryOf(claim),
        payload,
        trace: claim.settings.trace,
        fairnessKey: claim.settings.fairness?.tenant,
      })),
      get signal() {
        return execution.signal;
      },
    };
    const call = async (i: number): Promise<unknown> => {
      const layer = middleware[i];
      // A middleware may stop waiting for the handler.
      return layer ? layer(context, () => defuse(call(i + 1))) : this.outlasts(handler());
    };
    return call(0);
  }

  /** A result that cannot be stored fails the job for good: another attempt would repeat its work to the same end. */
  protected completed(claim: Claim, report: Report): Verdict | Promise<Verdict> {
    try {
      const completion = this.task.completion(claim, report.result);
      return isThenable(completion) ? completedLater(claim, report, completion) : complete(claim, completion);
    } catch (error) {
      return refused(claim, report, error);
    }
  }

  /** The verdict on a job whose handler threw `report.error`, or was aborted. */
  protected unsuccessful(claim: Claim, report: Report): Verdict {
    const code = this.abortCode;
    const onError = (error: unknown) => this.worker.events.report(error, "A backoff function failed");
    if (!code || this.refusedForGood(report.error)) return failedAttempt(claim, this.task.spec, report.error, onError);
    report.error = new AbortedError(code);
    // A handler that was never called cannot be what cost the worker its lease, or what outlasted its stop.
    if (!this.began && (code === "claim_lost" || code === "stopping")) return release(claim);
    return aborted(claim, this.task.spec, code, onError);
  }

  protected settle(held: HeldClaim, verdict: Verdict, report: Report): void {
    if (held.execution !== this) return;
    const { abandoned, config, settler } = this.worker;
    // An isolated handler is dead by the time that it has a verdict.
    const runsOn = this.#atWork > 0 && !this.task.spec.isolate;
    const ending = this.endingOf(report);
    this.#abandoned ||= runsOn;
    if (this.#abandoned) {
      const waited = this.#abortedAt === undefined ? 0 : performance.now() - this.#abortedAt;
      abandoned.add(held, verdict, ending, runsOn ? (config.releaseKeysAfter ?? Infinity) - waited : 0);
    } else settler.add(held, verdict, ending, held.log && endLog(this.worker, held, verdict));
  }

  endingOf(report: Report): Ending {
    return new Ending(this.task, report, performance.now() - this.startedAt, this.worker.events.has("completed"));
  }

  protected end(): void {
    if (this.ended) return;
    const now = performance.now();
    this.ended = true;
    if (this.#timer) clearTimeout(this.#timer);
    this.worker.blocks.note(this, now);
    this.worker.executions.delete(this);
    this.onEnd(this, now);
  }

  #setTimer(ms: number, callback: () => void) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, ms);
  }
}
