import { invalidStep } from "./journal.js";
import { enclosingStep } from "./nesting.js";
import { DurablePromise } from "./plain-awaits.js";

/** What a handler gets for a step. A run that ends leaves it pending, so another step's work must not wait for it. */
export class StepPromise extends DurablePromise {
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

/** Settles a promise that someone holds. */
export interface Asker {
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

export function promiseFor(run: object, name: string): { promise: StepPromise; asker: Asker } {
  let settle: Asker;
  const promise = new StepPromise((resolve, reject) => {
    settle = { resolve, reject };
  });
  // A handler may start several steps, and get to this one only after it has failed.
  promise.catch(() => {});
  promise.pending = { run, name };
  const settling = (how: keyof Asker) => (value: unknown) => {
    promise.pending = undefined;
    settle[how](value);
  };
  return { promise, asker: { resolve: settling("resolve"), reject: settling("reject") } };
}
