import type { Claim } from "../../backend/job.js";
import { type AbortCode, AbortedError, PermanentError, StrandworkError } from "../../errors.js";
import type { JobContext } from "../../job/context.js";
import { describeFailure } from "../../job/failure.js";
import type { Isolate } from "../../job/isolate.js";
import { versionOf } from "../../policy/versions.js";
import { isAsyncIterable } from "../../support/flow.js";
import type { Duration } from "../../support/input.js";
import { decode } from "../../support/json.js";
import { logFor } from "../logging/job-log.js";
import { JobExecution } from "../running/job-execution.js";
import type { Report } from "../settling/ending.js";
import { failed, type Verdict } from "../settling/verdict.js";
import { copyOf, restore } from "./crossing.js";
import { IsolatedRun } from "./isolated-run.js";
import type { Reply, Result, RunRequest } from "./messages.js";
import { missingResult } from "./missing-result.js";
import { unpack } from "./packed-error.js";
import type { Pool } from "./pool.js";
import { NotStarted } from "./runner.js";

function crashOf({ kind, megabytes }: Pool, cause: unknown): StrandworkError {
  const how = describeFailure(cause).message;
  const limit = megabytes && /memory|SIGKILL|SIGABRT/.test(how) ? ` (its maxMemory is ${megabytes}MB)` : "";
  return new StrandworkError("crashed", `The handler's ${kind} died${limit}: ${how}`, { cause });
}

/** Another attempt would come to the same end, so a payload that cannot be copied fails its job for good. */
function payloadFor({ schema }: Isolate, payload: unknown, claim: Claim): RunRequest["payload"] {
  if (isAsyncIterable(payload)) return { stream: true };
  if (schema !== undefined) return { stored: claim.payload };
  try {
    return { copy: copyOf(payload, "payload") };
  } catch (cause) {
    const remedy = "Export the job's schema from the handler's module, and name that export in isolate.schema";
    throw new PermanentError(`${describeFailure(cause).message}. ${remedy}`, { cause });
  }
}

/** A job whose handler runs in a thread or a child process. Its schema, middleware and hooks run here. */
export class IsolatedExecution extends JobExecution {
  /** Several, if a middleware calls `next` again. */
  readonly #runs: IsolatedRun[] = [];
  #crash: StrandworkError | undefined;
  /** Why the result stayed in its thread. */
  #refusal: unknown;
  #finishing = false;

  async callIsolated(payload: unknown, context: JobContext, expands: boolean): Promise<unknown> {
    if (this.abortCode || this.#finishing) {
      this.heedAbort();
      throw new AbortedError(this.abortCode ?? "claim_lost");
    }
    const { id, name, queue, attempt, maxAttempts, idempotencyKey } = context;
    const { pools, telemetry, maxPayloadBytes } = this.worker;
    const isolate = this.task.spec.isolate as Isolate;
    const request: RunRequest = {
      ...isolate,
      job: { id, name, version: versionOf(this.held.claim), queue, attempt, maxAttempts, idempotencyKey },
      scheduledFor: this.held.claim.settings.run?.slot,
      payload: payloadFor(isolate, payload, this.held.claim),
      expands,
      maxPayloadBytes,
      trace: telemetry?.currentTrace?.() ?? {},
    };
    this.#crash = undefined;
    const run = new IsolatedRun(pools.of(isolate), {
      progress: (value) => this.progress(value),
      log: (entry) => logFor(this.worker, this.held, entry, attempt),
      items: isAsyncIterable(payload) ? payload[Symbol.asyncIterator]() : undefined,
    });
    this.#runs.push(run);
    const reply = await this.#heard(run.reply({ run: request }));
    return reply.result ? this.#valueOf(reply.result) : this.#arrays(run, reply);
  }

  async *#arrays(run: IsolatedRun, first: Reply) {
    let reply = first;
    for (; reply.elements; reply = await this.#heard(run.reply({ more: true }))) yield reply.elements.map(decode);
    yield this.#valueOf(reply.result as Result);
  }

  async #heard(pending: Promise<Reply>): Promise<Reply> {
    const reply = await pending.catch((cause) => {
      if (cause instanceof NotStarted) throw cause;
      this.#crash = crashOf(this.worker.pools.of(this.task.spec.isolate as Isolate), cause);
      throw this.#crash;
    });
    if (reply.heeded) this.heedAbort();
    if (reply.snooze !== undefined) this.snooze(restore(reply.snooze) as Duration);
    if (reply.error) throw unpack(reply.error);
    return reply;
  }

  #valueOf(result: Result): unknown {
    if ("copy" in result) return restore(result.copy);
    if ("stored" in result) return decode(result.stored);
    this.#refusal = unpack(result.refusal);
    return missingResult(this.#refusal as Error);
  }

  /** If a middleware has read a result that is missing, another attempt would repeat the work to the same end. */
  protected override unsuccessful(claim: Claim, report: Report): Verdict {
    const refused = !this.cutShort && this.#refusal && report.error === this.#refusal;
    return refused ? failed(claim, report.error) : super.unsuccessful(claim, report);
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
