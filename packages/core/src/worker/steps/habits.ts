import type { ParsedJob } from "../../job/define.js";

/** `unknown` until a run of the job has completed, or has waited. */
type Habit = "unknown" | "none" | "steps" | "waits";

/**
 * What each definition's handler has been seen to use. Following a handler's awaits has a cost and must begin before
 * its first line, so it is done only for those that may wait.
 */
export class Habits {
  readonly #bySpec = new WeakMap<ParsedJob, Habit>();

  of(spec: ParsedJob): Habit {
    // A handler that takes no `ctx` can use no step.
    return this.#bySpec.get(spec) ?? (Number(spec.run?.length) > 1 ? "unknown" : "none");
  }

  noteWait(spec: ParsedJob): void {
    this.#bySpec.set(spec, "waits");
  }

  noteCompleted(spec: ParsedJob, hadSteps: boolean): void {
    const habit = this.of(spec);
    if (habit === "unknown" || habit === "none") this.#bySpec.set(spec, hadSteps ? "steps" : "none");
  }
}
