import { setTimeout as sleep } from "node:timers/promises";
import type { Hint } from "@strandwork/core/backend";
import { answered, type Link } from "@strandwork/sql";
import type pg from "pg";
import type { PostgresDialect } from "./dialect.js";

/** A connection that has gone silent raises no error, so it is asked something this often, in milliseconds. */
const pingInterval = 5000;

const processOf = async (link: Link) =>
  Number((await answered(link.query("select pg_backend_pid()::text as pid", []), pingInterval)).rows[0]?.pid);

/** Keeps one connection listening for as long as anyone is subscribed. */
export class Listener {
  readonly #listeners = new Set<(hint: Hint) => void>();
  #controller: AbortController | undefined;

  constructor(
    private readonly dialect: PostgresDialect,
    private readonly connect: () => Promise<Link>,
    /** Called if the connection turns out to be one on which nothing can be heard. */
    private readonly onGivingUp: () => void,
  ) {}

  subscribe(listener: (hint: Hint) => void): () => void {
    this.#listeners.add(listener);
    if (!this.#controller) {
      this.#controller = new AbortController();
      void this.#keepListening(this.#controller.signal);
    }
    return () => {
      if (this.#listeners.delete(listener) && !this.#listeners.size) this.close();
    };
  }

  close(): void {
    this.#controller?.abort();
    this.#controller = undefined;
  }

  #send(hints: string[]) {
    for (const hint of hints) {
      if (hint === "ready" || hint === "gates") for (const listener of this.#listeners) listener(hint);
    }
  }

  async #keepListening(signal: AbortSignal) {
    for (let pause = 25; !signal.aborted; pause = Math.min(2000, pause * 2)) {
      const began = performance.now();
      // Workers poll meanwhile, and report the database's trouble themselves.
      await this.#listen(signal).catch(() => {});
      if (performance.now() - began > pingInterval) pause = 25;
      await sleep(pause, undefined, { signal }).catch(() => {});
    }
  }

  #open(): Promise<Link> {
    // An application's pool may set no limit on connecting.
    const connecting = this.connect();
    return answered(connecting, 2 * pingInterval).catch((error) => {
      connecting.then((late) => late.release(true)).catch(() => {});
      throw error;
    });
  }

  /**
   * Behind a transaction pooler, a LISTEN would stay on a server connection that others then use. Any pooler makes up
   * its own process id, but only that kind moves a client between processes, or gives two clients the same one.
   */
  async #isShared(link: Link): Promise<boolean> {
    const own = await processOf(link);
    if (own === (link.handle as { processID?: number }).processID) return false;
    const other = await this.#open();
    try {
      for (let round = 0; round < 5; round++) {
        if ((await processOf(link)) !== own || (await processOf(other)) === own || (await processOf(link)) !== own)
          return true;
      }
      return false;
    } finally {
      other.release(false);
    }
  }

  async #listen(closed: AbortSignal) {
    const link = await this.#open();
    const over = new AbortController();
    const end = () => over.abort();
    closed.addEventListener("abort", end);
    (link.handle as pg.Client).on("end", end).on("notification", ({ payload = "" }) => {
      const [sender, ...hints] = payload.split(" ");
      if (sender !== this.dialect.sender) this.#send(hints);
    });
    try {
      if (await this.#isShared(link)) {
        this.close();
        this.onGivingUp();
      }
      if (closed.aborted) return;
      await answered(link.query(`listen "${this.dialect.channel}"`, []), pingInterval);
      // Whatever was announced while no one listened.
      this.#send(["ready", "gates"]);
      for (;;) {
        await sleep(pingInterval, undefined, { signal: over.signal });
        await answered(link.query("select 1", []), pingInterval);
      }
    } finally {
      closed.removeEventListener("abort", end);
      link.release(!closed.aborted);
    }
  }
}
