import { invalidStep } from "./journal.js";
import { enclosingStep } from "./nesting.js";

/** What a handler gets for a step. A run that ends leaves it pending, so another step's work must not wait for it. */
export class StepPromise extends Promise<unknown> {
  static override get [Symbol.species]() {
    return Promise;
  }

  /** Set until the handler has been given the outcome. */
  pending: { run: object; name: string } | undefined;

  // biome-ignore lint/suspicious/noThenProperty: it is a promise
  override then<A, B>(
    fulfilled?: ((value: unknown) => A | PromiseLike<A>) | null,
    rejected?: ((error: unknown) => B | PromiseLike<B>) | null,
  ) {
    const outer = this.pending && enclosingStep(this.pending.run);
    if (!outer) return super.then(fulfilled, rejected);
    const problem = `awaits step ${JSON.stringify(this.pending?.name)} in its work, and steps cannot be nested. Await that one first`;
    return Promise.reject(invalidStep(outer.name, problem)).then(fulfilled, rejected);
  }
}
