import type { Backend, WorkerDetails, WorkerRecord } from "../backend/backend.js";
import { reservedPrefix } from "../policy/defaults.js";
import { checkKey } from "../support/input.js";

export const workerRevision = 2;

export interface WorkerInfo extends WorkerDetails {
  id: string;
  /** Whether its lease has yet to run out. */
  alive: boolean;
  /** It runs an older release than this client, and so ignores that release's new options. */
  outdated: boolean;
  startedAt: Date;
  seenAt: Date;
}

export const liveWorkers = async (backend: Backend, now: number) =>
  (await backend.listWorkers()).filter(({ expiresAt }) => expiresAt > now);

export const serves = ({ details }: WorkerRecord, queue: string, name: string) =>
  details.queues.includes(queue) && details.names.includes(name);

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
      alive: expiresAt > now,
      outdated: (details.revision ?? 1) < workerRevision,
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
