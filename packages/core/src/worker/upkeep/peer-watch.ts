import type { Backend, WorkerRecord } from "../../backend/backend.js";

/** In milliseconds. A live worker sends two heartbeats in this time, however long its lease. */
const twoBeats = 10_000;

const leaseOf = ({ details, seenAt, expiresAt }: WorkerRecord) => details.lease ?? expiresAt - seenAt;

export interface Peers {
  /** Workers that have sent no heartbeat for a whole lease. */
  silent: WorkerRecord[];
  living: WorkerRecord[];
}

/**
 * Tells which workers are lost by watching their heartbeats against this process's monotonic clock. The store's clock
 * cannot be the judge: set forward, it makes every live worker look lost, and set back, a lost one look alive.
 */
export class PeerWatch {
  /** The last look found no worker that could take over this one's jobs. One in this process is blocked when this is. */
  alone = false;
  #beats = new Map<string, { seenAt: number; heardAt: number; found: boolean }>();
  #lookedAt: number | undefined;

  constructor(
    private readonly backend: Backend,
    private readonly ownId: string,
    private readonly ownLease: number,
    private readonly isInProcess: (workerId: string) => boolean,
  ) {}

  async look(): Promise<Peers> {
    const askedAt = performance.now();
    const workers = await this.backend.listWorkers();
    const now = await this.backend.now();
    this.#note(workers, now, askedAt);
    const silent = new Set(
      workers.filter((worker) => worker.id !== this.ownId && this.#isSilent(worker, now, askedAt)),
    );
    const living = workers.filter((worker) => !silent.has(worker));
    this.alone = living.every(({ id, expiresAt }) => id === this.ownId || this.isInProcess(id) || expiresAt <= now);
    return { silent: [...silent], living };
  }

  /**
   * For a drain, which may not live long enough to watch a silence. The first to see an expired lease notes the time in
   * the worker's record, where a heartbeat would erase it, and any may act on that a lease later. `next` is how many
   * milliseconds are left until the next worker counts as lost.
   */
  async lookByNotes(): Promise<{ lost: WorkerRecord[]; next: number }> {
    const workers = await this.backend.listWorkers();
    const now = await this.backend.now();
    const expired = workers.filter(({ id, expiresAt }) => id !== this.ownId && expiresAt <= now);
    const unnoted = expired.filter(({ silentSince }) => silentSince === null);
    if (unnoted.length) await this.backend.noteSilence(unnoted);
    const timeLeft = (worker: WorkerRecord) => (worker.silentSince ?? now) + leaseOf(worker) - now;
    return {
      lost: expired.filter((worker) => timeLeft(worker) <= 0),
      next: Math.min(...expired.map(timeLeft).filter((left) => left > 0)),
    };
  }

  #note(workers: WorkerRecord[], now: number, askedAt: number) {
    const at = performance.now();
    const found = this.#lookedAt === undefined;
    const sinceLastLook = at - (this.#lookedAt ?? at);
    this.#beats = new Map(
      workers.map(({ id, seenAt }) => {
        const known = this.#beats.get(id);
        // A new heartbeat came since the last look. The store's clock is believed only if it agrees.
        const age = now - seenAt <= sinceLastLook ? Math.max(0, now - seenAt) : 0;
        return [id, known?.seenAt === seenAt ? known : { seenAt, heardAt: at - age, found }];
      }),
    );
    this.#lookedAt = askedAt;
  }

  #isSilent(worker: WorkerRecord, now: number, askedAt: number): boolean {
    const { heardAt = askedAt, found = false } = this.#beats.get(worker.id) ?? {};
    const lease = leaseOf(worker);
    if (worker.expiresAt > now) return askedAt - heardAt >= lease;
    // One that has not been heard since this worker started may have been gone for long, so a long lease is cut short.
    const patience = found ? Math.min(lease, Math.max(this.ownLease, twoBeats)) : lease;
    // A worker gives up its jobs after nine tenths of its lease.
    return askedAt - heardAt >= patience * 0.9;
  }
}
