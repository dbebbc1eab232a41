import { setTimeout as sleep } from "node:timers/promises";
import type { Hint } from "@strandwork/core/internal";
import {
  answered,
  type Borrowed,
  type Connections,
  type Driver,
  type HintListener,
  type ListenEvents,
} from "@strandwork/sql";
import type { PostgresSyntax } from "./syntax.js";

/** A connection that has gone silent raises no error, so it is asked something this often, in milliseconds. */
const pingInterval = 5000;

type Listening = Borrowed & { processId?: number };

const processOf = async (connection: Borrowed) =>
  Number((await answered(connection.query("select pg_backend_pid()::text as pid", []), pingInterval)).rows[0]?.pid);

/** Keeps one connection listening for as long as anyone is subscribed. */
export class Listener implements HintListener {
  works = true;
  readonly #listeners = new Set<(hint: Hint) => void>();
  #controller: AbortController | undefined;

  constructor(
    private readonly dialect: PostgresSyntax,
    private readonly connections: Connections,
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
      if (hint === "ready" || hint === "gates" || hint === "inbox")
        for (const listener of this.#listeners) listener(hint);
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

  #open(events: ListenEvents): Promise<Listening> {
    const { connections } = this;
    const connecting = (connections.driver as Required<Driver>)
      .listen(events)
      .then(({ connection, processId }) => ({ ...connections.wrap(connection), processId }));
    // An application's pool may set no limit on connecting.
    return answered(connecting, 2 * pingInterval).catch((error) => {
      connecting.then((late) => late.release(true)).catch(() => {});
      throw error;
    });
  }

  /**
   * Behind a transaction pooler, a LISTEN would stay on a server connection that others then use. Any pooler makes up
   * its own process id, but only that kind moves a client between processes, or gives two clients the same one.
   */
  async #isShared(connection: Listening): Promise<boolean> {
    const own = await processOf(connection);
    if (own === connection.processId) return false;
    const other = await this.#open({ onNotification() {}, onClose() {} });
    try {
      for (let round = 0; round < 5; round++) {
        if (
          (await processOf(connection)) !== own ||
          (await processOf(other)) === own ||
          (await processOf(connection)) !== own
        )
          return true;
      }
      return false;
    } finally {
      other.release(false);
    }
  }

  async #listen(closed: AbortSignal) {
    const over = new AbortController();
    const end = () => over.abort();
    const connection = await this.#open({
      onClose: end,
      onNotification: (payload) => {
        const [sender, ...hints] = payload.split(" ");
        if (sender !== this.dialect.sender) this.#send(hints);
      },
    });
    closed.addEventListener("abort", end);
    try {
      if (await this.#isShared(connection)) {
        this.close();
        this.works = false;
      }
      if (closed.aborted) return;
      await answered(connection.query(`listen "${this.dialect.channel}"`, []), pingInterval);
      // Whatever was announced while no one listened.
      this.#send(["ready", "gates"]);
      for (;;) {
        await sleep(pingInterval, undefined, { signal: over.signal });
        await answered(connection.query("select 1", []), pingInterval);
      }
    } finally {
      closed.removeEventListener("abort", end);
      connection.release(!closed.aborted);
    }
  }
}
