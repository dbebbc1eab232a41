import { AsyncResource } from "node:async_hooks";
import type { Claim } from "../backend/job.js";
import { type AbortCode, AbortedError } from "../errors.js";
import type { JobSummary, MiddlewareContext } from "../job/context.js";
import { defuse } from "../support/callbacks.js";
import { isThenable } from "../support/flow.js";
import type { Holding, Shift } from "./shift.js";
import type { Completion, Task } from "./task.js";
import { aborted, complete, failed, failedAttempt, release, type Verdict } from "./verdict.js";

export const summaryOf = ({ id, name, queue, attempts }: Omit<Claim, "token">): JobSummary => ({
  id,
  name,
  queue,
  attempt: attempts + 1,
});

/** What came of one job in an execution. */
export interface Report {
  payload?: unknown;
  result?: unknown;
  error?: unknown;
}

/** What there is to announce once a job's verdict is stored. */
export class Ending {
  readonly payload: unknown;
  readonly result: unknown;
  error: unknown;
  readonly task: Task;
  readonly duration: number;

  constructor(execution: Execution, report: Report) {
    this.payload = report.payload;
    // A result that is not kept has no size limit, and thousands of endings can be waiting.
    this.result = execution.shift.events.has("completed") ? report.result : undefined;
    this.error = report.error;
    this.task = execution.task;
    this.duration = performance.now() - execution.startedAt;
  }
}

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
export abstract class Execution {
  seat = -1;
  abortCode: AbortCode | undefined;
  protected ended = false;
  /** Its handler has been called. */
  began = false;
  #controller: AbortController | undefined;
  #timer: NodeJS.Timeout | undefined;

  constructor(
    readonly shift: Shift,
    readonly task: Task,
    readonly holdings: Holding[],
    readonly startedAt: number,
    private readonly onEnd: (execution: Execution) => void,
  ) {
    shift.executions.add(this);
    for (const holding of holdings) holding.execution = this;
  }

  /** Runs it with the `AsyncLocalStorage` stores that `startWorker` was called with, whatever made room for it. */
  start(): void {
    this.shift.scope.runInAsyncScope(runApart, this);
  }

  abstract run(): void;

  /** Made on first use: most handlers never ask, and one costs more than the rest of a short job. */
  get signal(): AbortSignal {
    // A handler that has blocked the event loop asks before the lease's timer has had its turn.
    this.shift.lease.holds();
    if (!this.#controller) {
      this.#controller = new AbortController();
      if (this.abortCode) this.#controller.abort(new AbortedError(this.abortCode));
    }
    return this.#controller.signal;
  }

  /** Its handler has a transaction of its own, with which any other write of the job could conflict. */
  get transacts(): boolean {
    return false;
  }

  /** Tells the handler to stop, and abandons it if it has not after `grace`. */
  abort(code: AbortCode, grace = this.shift.config.abortGrace): void {
    if (this.ended || (this.abortCode && code !== "stopping")) return;
    this.abortCode ??= code;
    this.#setTimer(grace, () => this.abandon());
    this.#controller?.abort(new AbortedError(code));
  }

  /** An operator cancelled this job, or another worker now has it. */
  interrupt(_holding: Holding, code: AbortCode): void {
    this.abort(code);
  }

  protected abstract abandon(): void;

  /**
   * A handler that returns after an abort may have cut its work short. If it never looked at the signal it cannot
   * have, and so a stop or a lapsed lease does not make finished work run again.
   */
  get cutShort(): boolean {
    const code = this.abortCode;
    return code !== undefined && (code === "timeout" || code === "cancelled" || this.#controller !== undefined);
  }

  /** For the handler, and before that for an asynchronous schema, which can hang as well. */
  protected startTimeout(jobs: Holding[]): void {
    const timeout = jobs[0]?.claim.settings.timeout ?? this.task.spec.timeout;
    if (timeout !== undefined && !this.abortCode) this.#setTimer(timeout, () => this.abort("timeout"));
  }

  protected begin(jobs: Holding[]): void {
    const { events } = this.shift;
    this.began = true;
    this.startTimeout(jobs);
    if (this.task.hidden || !events.has("started")) return;
    for (const { claim } of jobs) events.emit("started", { job: summaryOf(claim) });
  }

  protected throughMiddleware(jobs: { claim: Claim; payload: unknown }[], handler: () => unknown): Promise<unknown> {
    const { client, middleware } = this.shift;
    const execution = this;
    const context: MiddlewareContext = {
      name: this.task.spec.name,
      client,
      jobs: jobs.map(({ claim, payload }) => ({ ...summaryOf(claim), payload, trace: claim.settings.trace })),
      get signal() {
        return execution.signal;
      },
    };
    const call = async (i: number): Promise<unknown> => {
      const layer = middleware[i];
      return layer ? layer(context, () => defuse(call(i + 1))) : handler();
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
  protected unsuccessful(claim: Claim, report: Report, code = this.abortCode): Verdict {
    const onError = (error: unknown) => this.shift.events.report(error, "A backoff function failed");
    if (!code) return failedAttempt(claim, this.task.spec, report.error, onError);
    report.error = new AbortedError(code);
    // A handler that was never called cannot be what cost the worker its lease.
    if (!this.began && code === "claim_lost") return release(claim);
    return aborted(claim, this.task.spec, code, onError);
  }

  protected settle(holding: Holding, verdict: Verdict, report: Report): void {
    if (holding.execution !== this) return;
    this.shift.settler.add(holding, verdict, new Ending(this, report));
  }

  protected end(): void {
    if (this.ended) return;
    this.ended = true;
    if (this.#timer) clearTimeout(this.#timer);
    this.shift.executions.delete(this);
    this.onEnd(this);
  }

  #setTimer(ms: number, callback: () => void) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(callback, ms);
  }
}
