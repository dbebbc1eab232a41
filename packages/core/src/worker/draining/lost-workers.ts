import { hash } from "node:crypto";
import type { WorkerRecord } from "../../backend/backend.js";
import { reservedPrefix } from "../../policy/defaults.js";
import type { WorkerContext } from "../context.js";
import { recoverLost } from "../upkeep/housekeeper.js";

/** Longer than a monthly drain leaves between its runs. */
const noteKept = 35 * 86_400_000;

const noteOn = ({ id, seenAt }: WorkerRecord) => `${reservedPrefix}silent:${hash("sha1", `${id} ${seenAt}`)}`;

/**
 * Recovers lost workers' jobs for a drain. After an outage or a step of the store's clock every lease looks expired, so
 * an ordinary worker first watches another's silence for a lease, and a drain may not live that long. The first drain
 * to see an expired lease leaves a note of the time, as a named lock, and any drain may act on that a lease later.
 */
export class LostWorkers {
  /** For a backend that has no locks. */
  readonly #notedAt = new Map<string, number>();

  constructor(private readonly worker: WorkerContext) {}

  /** Gives the milliseconds until the next silent worker may be recovered, or `Infinity` if there is none. */
  async recover(): Promise<number> {
    const { backend, id: ownId } = this.worker;
    const workers = await backend.listWorkers();
    const now = await backend.now();
    const expired = workers.filter(({ id, expiresAt }) => id !== ownId && expiresAt <= now);
    let next = Infinity;
    for (const silent of expired) {
      const lease = silent.details.lease ?? silent.expiresAt - silent.seenAt;
      const left = (await this.#note(silent, now)) + lease - now;
      if (left > 0) next = Math.min(next, left);
      else {
        await recoverLost(this.worker, [silent], silent.id);
        await backend.locks?.release(noteOn(silent), null);
      }
    }
    // A recovery that was cut short has removed its worker's record, and left some claims.
    if (next === Infinity) await recoverLost(this.worker, []);
    return next;
  }

  /** Gives the time at which this heartbeat was first found to have expired. */
  async #note(silent: WorkerRecord, now: number): Promise<number> {
    const { locks } = this.worker.backend;
    const name = noteOn(silent);
    if (!this.#notedAt.has(name)) {
      await locks?.acquire(name, this.worker.id, noteKept);
      const [note] = (await locks?.list(name)) ?? [];
      this.#notedAt.set(name, note?.acquiredAt ?? now);
    }
    return this.#notedAt.get(name) as number;
  }
}
