import { deserialize } from "node:v8";
import { type AbortCode, AbortedError, StrandworkError } from "../../errors.js";
import type { JobContext } from "../../job/context.js";
import { describeFailure } from "../../job/failure.js";
import type { Isolate } from "../../job/isolate.js";
import type { Duration } from "../../support/input.js";
import { logFor } from "../logging/job-log.js";
import { JobExecution } from "../running/job-execution.js";
import type { Verdict } from "../settling/verdict.js";
import { copyOf } from "./crossing.js";
import { IsolatedRun } from "./isolated-run.js";
import type { Reply } from "./messages.js";
import { unpack } from "./packed-error.js";
import { NotStarted } from "./pool.js";

function crashOf({ kind, megabytes }: Isolate, cause: unknown): StrandworkError {
  const how = describeFailure(cause).message;
  const limit = megabytes && /memory|SIGKILL|SIGABRT/.test(how) ? ` (its maxMemory is ${megabytes}MB)` : "";
  return new StrandworkError("crashed", `The handler's ${kind} died${limit}: ${how}`, { cause });
}

/** A job whose handler runs in a thread or a child process. Its schema, middleware and hooks run here. */
export class IsolatedExecution extends JobExecution {
  /** Several, if a middleware calls `next` again. */
  readonly #runs: IsolatedRun[] = [];
  #crash: StrandworkError | undefined;
  #finishing = false;

  async callIsolated(payload: unknown, { id, name, queue, attempt, maxAttempts }: JobContext): Promise<unknown> {
    if (this.abortCode || this.#finishing) {
      this.heedAbort();
      throw new AbortedError(this.abortCode ?? "claim_lost");
    }
    const { pools, telemetry } = this.worker;
    const isolate = this.task.spec.isolate as Isolate;
    const request = {
      ...isolate,
      job: { id, name, queue, attempt, maxAttempts },
      scheduledFor: this.held.claim.settings.run?.slot,
      payload: copyOf("payload", payload),
      trace: telemetry?.currentTrace?.() ?? {},
    };
    this.#crash = undefined;
    const run = new IsolatedRun(pools.of(isolate), request, {
      progress: (value) => this.progress(value),
      log: (entry) => logFor(this.worker, this.held, entry, attempt),
    });
    this.#runs.push(run);
    let reply: Reply;
    try {
      reply = await run.reply;
    } catch (cause) {
      if (cause instanceof NotStarted) throw cause;
      this.#crash = crashOf(isolate, cause);
      throw this.#crash;
    }
    if (reply.heeded) this.heedAbort();
    if (reply.snooze) this.snooze(reply.snooze.delay as Duration);
    if (reply.error) throw unpack(reply.error);
    return deserialize(reply.result as Uint8Array);
  }

  override abort(code: AbortCode, grace = this.worker.config.abortGrace): void {
    // A lease ends a tenth earlier for its worker than for the others, and the handler must be dead by then.
    super.abort(code, code === "claim_lost" ? Math.min(grace, this.worker.config.lease / 20) : grace);
    for (const run of this.#runs) run.abort(this.abortCode ?? code);
  }

  /** Storing the verdict frees the job's keys, so it waits until the handler is dead. */
  protected override finish(verdict: Verdict): void {
    if (this.#finishing) return;
    this.#finishing = true;
    const { id, token, kind } = verdict;
    const crash = !this.abortCode && (kind === "retry" || kind === "fail") && this.#crash;
    void Promise.all(this.#runs.map((run) => run.end())).then(() =>
      super.finish(crash ? { id, token, kind: "crash", died: describeFailure(crash) } : verdict),
    );
  }
}
