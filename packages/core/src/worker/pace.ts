/** Jobs are fetched ahead only if they will start within about this many milliseconds. */
const horizon = 50;
const mostJobs = 3000;
const mostBytes = 8 * 2 ** 20;

/** Works out how far to fetch ahead, from how long jobs have been taking. */
export class Pace {
  #meanDuration = Infinity;
  #meanBytes = 0;
  /** Grows with each full claim, so that a few short jobs cannot make a worker take a queue of long ones. */
  #ceiling = 0;

  constructor(
    private readonly concurrency: number,
    private readonly fixed: number | undefined,
  ) {}

  get ahead(): number {
    if (this.fixed !== undefined) return this.fixed;
    if (this.#meanDuration > horizon) return 0;
    const byTime = (this.concurrency * horizon) / this.#meanDuration;
    return Math.floor(Math.min(byTime, this.#ceiling, mostJobs, mostBytes / (this.#meanBytes + 1)));
  }

  ran(duration: number) {
    this.#meanDuration =
      this.#meanDuration === Infinity ? duration + 0.001 : this.#meanDuration * 0.95 + duration * 0.05;
  }

  claimed(count: number, asked: number, bytes: number) {
    if (count > 0) this.#meanBytes = bytes / count;
    if (count === asked) this.#ceiling = Math.min(mostJobs, Math.max(this.#ceiling, count * 4));
  }

  /** Jobs that were fetched ahead had to be given back. */
  stalled() {
    this.#ceiling = 0;
    this.#meanDuration = Infinity;
  }
}
