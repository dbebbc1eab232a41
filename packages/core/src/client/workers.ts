import type { Backend, WorkerDetails } from "../backend/backend.js";
import { checkKey } from "../support/input.js";

export interface WorkerInfo extends WorkerDetails {
  id: string;
  /** Whether its lease has yet to run out. */
  alive: boolean;
  startedAt: Date;
  seenAt: Date;
}

export class Workers {
  readonly #backend: Backend;

  /** @internal */
  constructor(backend: Backend) {
    this.#backend = backend;
  }

  async list(): Promise<WorkerInfo[]> {
    const [workers, now] = await Promise.all([this.#backend.listWorkers(), this.#backend.now()]);
    return workers.map(({ id, details, startedAt, seenAt, expiresAt }) => ({
      id,
      ...details,
      alive: expiresAt > now,
      startedAt: new Date(startedAt),
      seenAt: new Date(seenAt),
    }));
  }

  /**
   * Frees the jobs of a worker whose process is known to be dead, without waiting for its lease, and says how many.
   * Each counts a crash. Never call it for a worker that may still be running.
   */
  async declareDead(id: string): Promise<number> {
    await this.#backend.removeWorker(checkKey("id", id));
    return this.#backend.recover(id);
  }
}
