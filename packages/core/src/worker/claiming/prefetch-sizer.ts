/** Jobs are fetched ahead only if they will start within about this many milliseconds. */
const horizon = 50;
const mostJobs = 3000;
const mostBytes = 8 * 2 ** 20;
/** A claim that takes this many milliseconds more than twice the quickest has had to wait its turn. */
const congested = 100;
/** Any fewer would cost more in commits than it saves. */
const mostWhenCongested = 900;

/** Works out how far to fetch ahead, from how long jobs have been taking. */
export class PrefetchSizer {
  #meanDuration = Infinity;
  #meanBytes = 0;
  /** Grows with each full claim, so that a few short jobs cannot make a worker take a queue of long ones. */
  #ceiling = 0;
  #most = mostJobs;
  #quickestClaim = Infinity;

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

  claimed(count: number, asked: number, bytes: number, duration: number) {
    if (count > 0) this.#meanBytes = bytes / count;
    this.#quickestClaim = Math.min(this.#quickestClaim, duration);
    // A claim has to pass over the rows that others have locked, so on a busy database large ones slow each other.
    // It recovers slowly, since a claim that is quick by luck would otherwise fetch more than can start in time.
    const waited = duration > congested + 2 * this.#quickestClaim;
    this.#most = waited ? mostWhenCongested : Math.min(mostJobs, this.#most * 1.1);
    this.#ceiling = Math.min(this.#most, Math.max(this.#ceiling, count === asked ? count * 8 : 0));
  }

  /** Jobs that were fetched ahead had to be given back. */
  stalled() {
    this.#ceiling = 0;
    this.#meanDuration = Infinity;
  }
}
