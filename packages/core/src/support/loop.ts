import { AsyncResource } from "node:async_hooks";

/** Repeats a task, never twice at once. The task gives the time to sleep, which `wake` cuts short. */
export class Loop {
  /** The task keeps the `AsyncLocalStorage` stores of whoever made the loop, and takes none from whoever wakes it. */
  readonly #scope = new AsyncResource("strandwork.loop");
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #woken = false;
  #stopped = false;
  #failures = 0;

  constructor(
    private readonly task: (woken: boolean) => Promise<number>,
    private readonly onError: (error: unknown) => void,
    private readonly longestRetry: number,
  ) {}

  /** Whether `wake` was called since the task last began. */
  get woken() {
    return this.#woken;
  }

  wake(): void {
    this.#woken = true;
    // A database that is down must not be asked again at the rate at which work arrives.
    if (!this.#running && !this.#failures) this.#begin();
  }

  sleep(ms: number): void {
    clearTimeout(this.#timer);
    if (!this.#stopped && ms !== Infinity) this.#timer = setTimeout(() => this.#begin(), ms);
  }

  /** Resolves once the run in progress, if any, has ended. */
  async settled(): Promise<void> {
    await this.#running;
  }

  stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    return this.settled();
  }

  #begin() {
    if (this.#stopped || this.#running) return;
    clearTimeout(this.#timer);
    this.#running = this.#scope.runInAsyncScope(() => Promise.resolve().then(() => this.#run()));
  }

  async #run() {
    const woken = this.#woken;
    this.#woken = false;
    let pause: number;
    try {
      pause = await this.task(woken);
      this.#failures = 0;
    } catch (error) {
      pause = Math.min(this.longestRetry, 25 * 2 ** this.#failures++);
      this.onError(error);
    }
    this.#running = undefined;
    // Through the event loop, or a synchronous database would starve every timer.
    if (!this.#failures && (this.#woken || pause <= 0)) setImmediate(() => this.#begin());
    else this.sleep(pause);
  }
}
