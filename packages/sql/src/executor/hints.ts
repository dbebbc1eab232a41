import type { Hint } from "@strandwork/core/internal";

type Listener = (hint: Hint) => void;

/** By store, so that a worker hears of what any client in its process enqueues. */
const listenersOf = new Map<unknown, Set<Listener>>();

/** Nothing says when a caller's transaction commits, and most do so soon. */
const echoes = [1, 4, 20, 100];

/** Hints within one process. */
export class LocalHints {
  readonly #pending = new Set<Hint>();
  #timer: NodeJS.Timeout | undefined;
  #echo = 0;

  constructor(private readonly store: unknown) {}

  subscribe(listener: Listener): () => void {
    const listeners = listenersOf.get(this.store) ?? new Set();
    listenersOf.set(this.store, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && !listeners.size) listenersOf.delete(this.store);
    };
  }

  send(hints: Iterable<Hint>): void {
    for (const listener of listenersOf.get(this.store) ?? []) for (const hint of hints) listener(hint);
  }

  sendAfterCommit(hints: Iterable<Hint>): void {
    if (!listenersOf.has(this.store)) return;
    for (const hint of hints) this.#pending.add(hint);
    if (this.#timer && this.#echo === 0) return;
    this.#echo = 0;
    this.#schedule();
  }

  #schedule() {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#echo === echoes.length) return this.#pending.clear();
    this.#timer = setTimeout(() => {
      this.send(this.#pending);
      this.#echo++;
      this.#schedule();
    }, echoes[this.#echo]).unref();
  }
}
