import type { Logger } from "../runtime/logger.js";
import { assertionIn } from "./assertions.js";

/** Carries what must fail a test from inside a worker to the call that the test awaits. */
export class TestFailures {
  /** Aborted with the first failure, and replaced once a call has rejected with that. */
  #first = new AbortController();
  #calls = 0;
  #stopped: Promise<unknown> | undefined;
  /** One error passes several watchers on its way out of a handler. */
  readonly #seen = new WeakSet<object>();

  constructor(
    private readonly logger: Logger,
    private readonly stopWorkers: () => Promise<unknown>,
  ) {}

  fail(error: unknown): void {
    // A test that waits in some other way would time out with no word of why.
    if (!this.#calls && !this.#first.signal.aborted) this.logger.error({ err: error }, "An assertion failed in a job");
    this.#first.abort(error);
    this.#stopped = this.stopWorkers();
  }

  /** Fails the test if this is a failed assertion. */
  readonly see = ({ error }: { error: unknown }): void => {
    const assertion = assertionIn(error);
    if (!assertion || this.#seen.has(assertion)) return;
    this.#seen.add(assertion);
    this.fail(assertion);
  };

  /** Runs the user's code, and sees what it throws before anything else can catch that. */
  async watch<T>(work: () => Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      this.see({ error });
      throw error;
    }
  }

  /** Rejects, once `call` has ended, with a failure that came meanwhile or that no call has told of. */
  async tell<T>(call: (failed: AbortSignal) => Promise<T>): Promise<T> {
    const first = this.#first;
    this.#calls++;
    try {
      return await call(first.signal);
    } finally {
      // What else fails while the workers stop is not for a later call to tell of.
      if (first.signal.aborted) await this.#stopped;
      this.#calls--;
      if (first.signal.aborted && first === this.#first) this.#first = new AbortController();
      first.signal.throwIfAborted();
    }
  }
}
