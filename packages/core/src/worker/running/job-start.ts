import { isThenable } from "../../support/flow.js";
import type { HeldClaim } from "../held-claim.js";
import type { Report } from "../settling/ending.js";
import { failed, type Verdict } from "../settling/verdict.js";
import { Execution } from "./execution.js";
import { recordStart } from "./record-start.js";

/** The run of a single job, up to the call of its handler. */
export abstract class JobStart extends Execution {
  protected readonly report: Report = { payload: undefined, result: undefined, error: undefined };

  get held(): HeldClaim {
    return this.heldClaims[0] as HeldClaim;
  }

  protected abstract callHandler(payload: unknown): void;
  protected abstract finish(verdict: Verdict): void;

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
      return this.finish({ id: claim.id, token: claim.token, kind: "snooze", delay: answer.snooze });
    this.report.error = answer.error;
    this.finish(failed(claim, answer.error));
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

  /** It is retried like any failure, since in a rolling deploy another worker's schema may accept the payload. */
  #refuse(error: unknown) {
    this.report.error = error;
    this.finish(this.unsuccessful(this.held.claim, this.report));
  }

  #call(payload: unknown) {
    this.report.payload = payload;
    if (this.abortCode) return this.abandon();
    this.begin(this.heldClaims);
    this.callHandler(payload);
  }
}
