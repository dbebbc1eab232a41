import { pinsOf } from "./pinned-payload.js";
import { PlainAwaits } from "./plain-awaits.js";
import { StepCalls } from "./step-calls.js";
import type { Asker } from "./step-promise.js";
import type { SteppingExecution } from "./stepping-execution.js";

/** A handler of unknown habits is followed for this many milliseconds, unless it has taken a step by then. */
const trial = 2000;

/** One call of a handler that may use durable steps. */
export class HandlerCall {
  steps: StepCalls | undefined;
  #awaits: PlainAwaits | undefined;
  #trial: NodeJS.Timeout | undefined;
  #pins: { text: string | undefined } | undefined;

  constructor(
    private readonly execution: SteppingExecution,
    private readonly payload: unknown,
    private readonly done: Asker,
  ) {}

  /** A job that has stored steps is first checked against them, whatever its handler now does. */
  start(handler: (payload: unknown) => unknown): void {
    const { held, task, worker } = this.execution;
    const habit = worker.habits.of(task.spec);
    const { journal } = held.claim.settings;
    if (journal || habit === "waits" || habit === "unknown") this.#awaits = new PlainAwaits();
    if (!journal && habit === "unknown") this.#trial = setTimeout(() => this.steps ?? this.end(), trial).unref();
    // Now, since the handler may change its payload.
    if (journal || habit !== "none") this.#pins = this.#readPins();
    const call = (payload: unknown) => {
      try {
        const called = this.#awaits ? this.#awaits.call(() => handler(payload)) : handler(payload);
        Promise.resolve(called).then(this.returned.bind(this), this.threw.bind(this));
      } catch (error) {
        this.threw(error);
      }
    };
    if (journal) this.useSteps().resume(journal, this.payload, call);
    else call(this.payload);
  }

  useSteps(): StepCalls {
    if (this.steps) return this.steps;
    const { backend } = this.execution.worker;
    const pins = this.#pins ?? this.#readPins();
    this.steps = new StepCalls(this.execution, backend.steps, this.done, this.#awaits, pins.text);
    return this.steps;
  }

  returned(result: unknown): void {
    const { task, worker } = this.execution;
    worker.habits.noteCompleted(task.spec, this.steps !== undefined);
    if (this.steps) this.steps.close({ result });
    else this.done.resolve(result);
  }

  threw(error: unknown): void {
    if (this.steps) this.steps.close({ error });
    else this.done.reject(error);
  }

  end(): void {
    clearTimeout(this.#trial);
    this.#awaits?.end();
    this.#awaits = undefined;
  }

  #readPins() {
    const { held, task } = this.execution;
    const { payload, pipelineId } = held.claim;
    // A pipeline's job that has no payload of its own is given the results of its branches.
    return { text: task.spec.schema && (payload || pipelineId === null) ? pinsOf(payload, this.payload) : undefined };
  }
}
