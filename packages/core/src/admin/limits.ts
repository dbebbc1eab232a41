import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import type { PauseStore } from "../backend/lines.js";
import { admit } from "../policy/admission/admit.js";
import { requireFeature } from "../runtime/features.js";
import { checkKey, type Duration, duration, parse } from "../support/input.js";
import { poll } from "../support/time.js";

/** Overrides `performLimit` for every job of a concurrency key, or pauses the key. */
export class Limits {
  readonly #backend: Backend;
  readonly #onPause: () => void;

  /** @internal */
  constructor(backend: Backend, onPause: () => void) {
    this.#backend = backend;
    this.#onPause = onPause;
  }

  /** 0 stops the key. Jobs that are already running go on. */
  async set(key: string, limit: number): Promise<void> {
    await this.#change(key, parse(z.int32().min(0), limit, "limit"));
  }

  async clear(key: string): Promise<void> {
    await this.#change(key, null);
  }

  list(): Promise<{ key: string; limit: number }[]> {
    return this.#backend.listLimits();
  }

  /** No job of the key starts until `period` has passed. It never shortens a pause. Jobs that are running go on. */
  async pause(key: string, period: Duration): Promise<void> {
    await this.#pauses.add(checkKey("key", key), parse(duration, period, "duration"));
    this.#onPause();
    await this.#recall();
    this.#onPause();
  }

  /** Ends a pause early. */
  async resume(key: string): Promise<void> {
    await this.#pauses.remove(checkKey("key", key));
  }

  /** The keys that are paused now. */
  async paused(): Promise<{ key: string; until: Date }[]> {
    return (await this.#pauses.list()).map(({ key, until }) => ({ key, until: new Date(until) }));
  }

  get #pauses(): PauseStore {
    const backend = this.#backend;
    requireFeature(backend, "pauses");
    return backend.pauses;
  }

  async #change(key: string, limit: number | null) {
    await this.#backend.setLimit(checkKey("key", key), limit);
    await this.#recall();
  }

  /** Jobs that were admitted before the change could still be claimed, so they are taken back before it returns. */
  async #recall() {
    await poll(async () => ((await admit(this.#backend))?.more === false ? true : null), 5000);
  }
}
