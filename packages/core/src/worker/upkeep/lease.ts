import { heartbeatInterval } from "../../policy/defaults.js";
import { Loop } from "../../support/loop.js";

interface LeaseHooks {
  beat(): Promise<void>;
  /** Everything that the worker holds may from now on be given to others. `blocked`: only a blocked event loop was at fault. */
  onLapse(blocked: boolean): void;
  onRenewal(): void;
  onError(error: unknown): void;
}

/** A worker's own view of its lease, by the monotonic clock. It always ends before the database's does. */
export class Lease {
  /** Changes with every lapse. */
  term = 0;
  readonly interval: number;
  readonly #loop: Loop;
  #heldUntil = 0;
  #lastBeat = -Infinity;
  #steadySince = Infinity;
  #timer: NodeJS.Timeout | undefined;
  #stopped = false;
  /** The latest renewal failed. */
  #failing = false;
  /** When the event loop was last seen to turn while the lease held. */
  #lastTick = 0;
  #ticker: NodeJS.Timeout | undefined;

  constructor(
    private readonly length: number,
    private readonly hooks: LeaseHooks,
  ) {
    this.interval = heartbeatInterval(length);
    const onError = (error: unknown) => {
      this.#failing = true;
      hooks.onError(error);
    };
    this.#loop = new Loop(() => this.#renew(), onError, Math.min(this.interval / 2, 1000));
  }

  async start(): Promise<void> {
    this.#loop.sleep(await this.#renew());
    this.#ticker = setInterval(() => {
      if (this.holds()) this.#lastTick = performance.now();
    }, this.length / 10);
  }

  /** For when the heartbeat has something new to say. */
  renewNow(): void {
    this.#loop.wake();
  }

  stop(): Promise<void> {
    this.#stopped = true;
    this.#heldUntil = 0;
    clearTimeout(this.#timer);
    clearInterval(this.#ticker);
    return this.#loop.stop();
  }

  /** Asks the clock, because after a freeze other callbacks can run before the timer does. */
  holds(now = performance.now()): boolean {
    if (now < this.#heldUntil) return true;
    if (this.#heldUntil > 0) {
      const blocked = !this.#failing && performance.now() - this.#lastTick >= this.length / 4;
      this.#heldUntil = 0;
      this.term++;
      this.hooks.onLapse(blocked);
    }
    return false;
  }

  /** It holds, and the database took the latest renewal. */
  get healthy(): boolean {
    return this.holds() && !this.#failing;
  }

  /** After an outage every lease looks expired. Only one who has been heard for a whole lease may judge the others. */
  mayRecover(): boolean {
    return this.#lastBeat - this.#steadySince >= this.length && performance.now() - this.#lastBeat < this.length / 2;
  }

  async #renew(): Promise<number> {
    const sentAt = performance.now();
    await this.hooks.beat();
    if (this.#stopped) return Infinity;
    const now = performance.now();
    this.holds(now);
    if (now - this.#lastBeat > this.length * 0.6) this.#steadySince = now;
    this.#lastBeat = this.#lastTick = now;
    this.#failing = false;
    this.#heldUntil = sentAt + this.length * 0.9;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.holds(Infinity), Math.max(0, this.#heldUntil - now));
    this.hooks.onRenewal();
    return this.interval - (now - sentAt);
  }
}
