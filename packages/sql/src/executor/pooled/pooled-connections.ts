import { UnavailableError } from "@strandwork/core";
import { type Borrowed, borrowWithin, type Connections } from "./connections.js";
import { answered, SilenceError } from "./time-limits.js";

/**
 * How many milliseconds a connection may rest and still be trusted. A write that commits by itself cannot be repeated
 * if its connection proves dead, while other work only loses time.
 */
const trustedFor = { write: 1000, other: 5000 };

/** How many milliseconds a check may take. It is less once one has failed, as a pool may be full of the silent. */
const [firstCheck, laterCheck] = [2000, 500];

/** By both clocks: the steady one may stand still while a machine is suspended, and the wall's may be set. */
interface Moment {
  steady: number;
  wall: number;
}

const since = ({ steady, wall }: Moment) => Math.max(performance.now() - steady, Date.now() - wall);

/** Lends the pool's connections, and first checks one that may have died unnoticed. It relies on no timer for that. */
export class PooledConnections {
  readonly #answeredAt = new WeakMap<object, Moment>();
  #silentSince = -Infinity;

  constructor(
    private readonly connections: Connections,
    private readonly size: number,
  ) {}

  async borrow(use: keyof typeof trustedFor): Promise<Borrowed> {
    for (let failures = 0; ; ) {
      const asked = performance.now();
      const connection = await borrowWithin(this.connections.borrow(false), 10_000);
      const answeredAt = this.#answeredAt.get(connection.handle);
      // Whatever silenced one connection has probably silenced those that were idle, and each would cost a timeout.
      if (answeredAt && answeredAt.steady <= this.#silentSince) {
        connection.release(true);
        continue;
      }
      if (this.connections.driver.embedded || (answeredAt && since(answeredAt) < trustedFor[use])) return connection;
      // A server that was slow to connect may be as slow to answer.
      const limit = (failures ? laterCheck : firstCheck) + 2 * (performance.now() - asked);
      try {
        await answered(connection.query("select 1", []), limit);
        return connection;
      } catch (cause) {
        connection.release(true);
        if (cause instanceof SilenceError) this.noteSilence(limit);
        if (++failures > this.size)
          throw new UnavailableError(`The connection to the database was lost: ${(cause as Error).message}`, { cause });
      }
    }
  }

  noteAnswer({ handle }: Borrowed): void {
    const moment = this.#answeredAt.get(handle);
    if (!moment) this.#answeredAt.set(handle, { steady: performance.now(), wall: Date.now() });
    else {
      moment.steady = performance.now();
      moment.wall = Date.now();
    }
  }

  /** A connection has not answered for `ms`. */
  noteSilence(ms: number): void {
    this.#silentSince = performance.now() - ms;
  }
}
