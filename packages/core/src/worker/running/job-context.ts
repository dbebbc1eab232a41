import type { JobContext } from "../../job/context.js";
import { callIsolated, type TaskContext } from "../../job/task.js";
import type { Duration } from "../../support/input.js";
import { maxAttemptsFor } from "../settling/verdict.js";
import type { SingleExecution } from "./own-commit.js";

interface Run extends SingleExecution, Pick<JobContext, "progress" | "completeIn"> {
  snooze(delay: Duration): never;
  transaction(work: (tx: unknown) => unknown): Promise<unknown>;
  callIsolated?(payload: unknown, context: JobContext): unknown;
}

/** The `ctx` of a single job. */
export class Context implements TaskContext {
  readonly id: string;
  readonly name: string;
  readonly queue: string;
  readonly attempt: number;
  readonly #execution: Run;

  constructor(execution: Run) {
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
  get completeIn() {
    return this.#execution.completeIn.bind(this.#execution);
  }

  [callIsolated](payload: unknown) {
    return this.#execution.callIsolated?.(payload, this);
  }
}
