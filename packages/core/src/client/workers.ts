import type { Backend, WorkerDetails } from "../backend/backend.js";
import { reservedPrefix } from "../job/define.js";
import { checkKey } from "../support/input.js";

export interface WorkerInfo extends WorkerDetails {
  id: string;
  /** The pipelines that it runs. `names` has only its jobs. */
  pipelines: string[];
  /** Whether its lease has yet to run out. */
  alive: boolean;
  startedAt: Date;
  seenAt: Date;
}

/** A worker claims a pipeline's steps by a reserved name, and lists that name again with its version. */
const pipelinesAmong = (names: string[]) =>
  names
    .filter((name) => name.startsWith(reservedPrefix) && names.some((other) => other.startsWith(`${name}@`)))
    .map((name) => name.slice(reservedPrefix.length));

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
      names: details.names.filter((name) => !name.startsWith(reservedPrefix)),
      pipelines: pipelinesAmong(details.names),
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
