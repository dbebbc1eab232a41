import { setTimeout as sleep } from "node:timers/promises";
import { type Borrowed, borrowWithin, type Connections } from "./connections.js";

/** Keeps one dedicated connection while it is in use, and lends it to one task at a time. */
export class DedicatedConnection {
  #connection: Borrowed | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #idle: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(private readonly source: Connections) {}

  async borrow(ms: number): Promise<Borrowed> {
    const before = this.#last;
    let done = () => {};
    this.#last = new Promise<void>((resolve) => {
      done = resolve;
    });
    await before;
    clearTimeout(this.#idle);
    try {
      this.#connection ??= await borrowWithin(this.source.borrow(true), ms);
    } catch (error) {
      done();
      throw error;
    }
    const connection = this.#connection;
    return {
      ...connection,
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
    this.#connection?.release(broken);
    this.#connection = undefined;
  }
}
