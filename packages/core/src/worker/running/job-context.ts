import type { JobContext } from "../../job/context.js";
import type { StepContext } from "../../job/steps.js";
import { callIsolated, type TaskContext } from "../../job/task.js";
import { idempotencyKeyOf } from "../../policy/new-row.js";
import { versionOf } from "../../policy/versions.js";
import type { Duration } from "../../support/input.js";
import { dateOf } from "../../support/time.js";
import { logEntry } from "../logging/entry.js";
import { logFor } from "../logging/job-log.js";
import { maxAttemptsFor } from "../settling/verdict.js";
import type { Working } from "../steps/nesting.js";
import { unwatched } from "../steps/plain-awaits.js";
import type { StepCalls } from "../steps/step-calls.js";
import type { SingleExecution } from "./own-commit.js";

interface Run extends SingleExecution, Pick<JobContext, "progress" | "completeIn"> {
  snooze(delay: Duration): never;
  transaction(work: (tx: unknown) => unknown): Promise<unknown>;
  steps(): StepCalls;
  readonly enclosingStep: Working | undefined;
  /** An earlier run has been where the handler now is. */
  readonly isRepeating: boolean;
  callIsolated?(payload: unknown, context: JobContext, expands: boolean): unknown;
}

/** The `ctx` of a single job. */
export class Context implements TaskContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly #execution: Run;

  constructor(execution: Run) {
    const { claim } = execution.held;
    this.id = claim.id;
    this.name = claim.name;
    this.queue = claim.queue;
    this.#execution = execution;
  }

  // Getters, so that the methods work when destructured and cost nothing when they are not used.
  get signal() {
    return this.#execution.signal;
  }
  get client() {
    return this.#execution.worker.client;
  }
  get version() {
    return versionOf(this.#execution.held.claim);
  }
  get attempt() {
    return this.#execution.enclosingStep?.attempt ?? this.#execution.held.claim.attempts + 1;
  }
  get maxAttempts() {
    const { enclosingStep, held, task } = this.#execution;
    return enclosingStep?.maxAttempts ?? maxAttemptsFor(held.claim, task.spec);
  }
  get idempotencyKey() {
    return idempotencyKeyOf(this.#execution.held.claim);
  }

  get scheduledFor() {
    return dateOf(this.#execution.held.claim.settings.run?.slot ?? null);
  }
  get log() {
    const { worker, held } = this.#execution;
    return (message: unknown, fields?: unknown) => {
      if (!this.#execution.isRepeating) unwatched(() => logFor(worker, held, logEntry(message, fields), this.attempt));
    };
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
  get completeIn() {
    return this.#execution.completeIn.bind(this.#execution);
  }
  get step() {
    return this.#durable("step") as JobContext["step"];
  }
  get sleep() {
    return this.#durable("sleep") as JobContext["sleep"];
  }
  get waitForEvent() {
    return this.#durable("waitForEvent") as JobContext["waitForEvent"];
  }
  get call() {
    return this.#durable("call") as JobContext["call"];
  }
  get patched() {
    return this.#durable("patched") as JobContext["patched"];
  }
  get continueAs() {
    return this.#durable("continueAs") as JobContext["continueAs"];
  }

  #durable(method: keyof StepContext) {
    return (a: unknown, b?: unknown, c?: unknown, d?: unknown) =>
      unwatched(() => this.#execution.steps()[method](a, b, c, d));
  }

  [callIsolated](payload: unknown, expands = false) {
    return this.#execution.callIsolated?.(payload, this, expands);
  }
}
