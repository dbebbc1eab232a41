import { setTimeout as sleep } from "node:timers/promises";
import { StrandworkError, UnavailableError } from "@strandwork/core";
import type { Result } from "../session.js";
import type { Value } from "../sql.js";

/** By its shape, so that the adapters' types compile without Node's. */
export interface Socket {
  readonly bytesRead: number;
  readonly bytesWritten: number;
  destroy(error: Error): void;
}

/** A connection to a server, on loan. */
export interface Link {
  /** The driver's own object. */
  readonly handle: object;
  query(text: string, values: readonly Value[]): Promise<Result>;
  /** A broken link is destroyed, and not reused. */
  release(broken: boolean): void;
}

export interface LinkSource {
  /** How many pooled connections there can be. */
  readonly size: number;
  pooled(): Promise<Link>;
  /** A connection outside the pool, so that an application that has taken the whole pool cannot hold it up. */
  dedicated(): Promise<Link>;
  close(): Promise<void>;
}

export class SilenceError extends Error {
  constructor(ms: number) {
    super(`The database did not answer within ${Math.round(ms)} ms`);
  }
}

export function answered<T>(promise: Promise<T>, ms: number): Promise<T> {
  if (ms === Infinity) return promise;
  return new Promise((resolve, reject) => {
    // After a blocked event loop, timers fire before sockets are read. The answer may be there already.
    const timer = setTimeout(() => setTimeout(() => reject(new SilenceError(ms)), 20), ms);
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}

/**
 * The statements of a user's `work` have no time limit of ours, so on a connection that has gone silent it would wait
 * for ever, under a lease that is still renewed. Destroying the socket fails its statement.
 */
export async function whileAnswering<T>(socket: Socket, ms: number, work: () => T): Promise<Awaited<T>> {
  let seen = -1;
  let quiet = 0;
  const watch = setInterval(() => {
    const traffic = socket.bytesRead + socket.bytesWritten;
    quiet = traffic === seen ? quiet + 1 : 0;
    seen = traffic;
    if (quiet >= 4) socket.destroy(new SilenceError(ms));
  }, ms / 4).unref();
  try {
    return await work();
  } finally {
    clearInterval(watch);
  }
}

const poolAdvice =
  "No connection was free, or the server is not answering. If this call was made inside a transaction, pass that as { tx }.";

export async function borrow(pending: Promise<Link>, ms: number): Promise<Link> {
  try {
    return await answered(pending, ms);
  } catch (cause) {
    pending.then(
      (link) => link.release(false),
      () => {},
    );
    if (cause instanceof StrandworkError) throw cause;
    const { message, code } = cause as { message?: string; code?: string };
    const detail = cause instanceof SilenceError ? poolAdvice : message || code;
    throw new UnavailableError(`Could not get a connection to the database. ${detail}`, { cause });
  }
}

/** Keeps one dedicated connection while it is in use, and lends it to one task at a time. */
export class SideLine {
  #link: Link | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(private readonly source: LinkSource) {}

  async borrow(ms: number): Promise<Link> {
    const before = this.#last;
    let done = () => {};
    this.#last = new Promise<void>((resolve) => {
      done = resolve;
    });
    await before;
    clearTimeout(this.#idle);
    try {
      this.#link ??= await borrow(this.source.dedicated(), ms);
    } catch (error) {
      done();
      throw error;
    }
    const link = this.#link;
    return {
      ...link,
      release: (broken) => {
        if (broken || this.#closed) this.#drop(broken);
        else this.#idle = setTimeout(() => this.#drop(false), 10_000).unref();
        done();
      },
    };
  }

  async close(): Promise<void> {
    // The server may have gone silent.
    await Promise.race([this.#last, sleep(1000, undefined, { ref: false })]);
    this.#closed = true;
    this.#drop(false);
  }

  #drop(broken: boolean) {
    clearTimeout(this.#idle);
    this.#link?.release(broken);
    this.#link = undefined;
  }
}
