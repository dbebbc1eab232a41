/** Lets a bounded number of tasks run at once, in order of arrival. The latest goes first whenever `newestNext` says so. */
export class Semaphore {
  readonly #waiting: (() => void)[] = [];

  constructor(
    private free: number,
    private readonly newestNext = () => false,
  ) {}

  async with<T>(task: () => Promise<T>): Promise<T> {
    if (this.free > 0) this.free--;
    else await new Promise<void>((resolve) => this.#waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = this.newestNext() ? this.#waiting.pop() : this.#waiting.shift();
      if (next) next();
      else this.free++;
    }
  }
}
