import { AsyncLocalStorage } from "node:async_hooks";

/**
 * An `AsyncLocalStorage` that is on only around its uses. Before Node 24, one that is on slows every promise of the
 * process, and so the jobs that have no use for it.
 */
export class RestingStorage<Store> extends AsyncLocalStorage<Store> {
  #uses = 0;
  #rest: NodeJS.Timeout | undefined;

  beginUse(): void {
    this.#uses++;
  }

  endUse(): void {
    if (--this.#uses) return;
    this.#rest ??= setTimeout(() => this.#uses || this.disable(), 1000).unref();
    this.#rest.refresh();
  }
}
