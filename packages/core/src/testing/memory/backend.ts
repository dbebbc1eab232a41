import { type Backend, backendFrom, type Store } from "@strandwork/core/backend";
import { memoryStore } from "./store.js";

export interface MemoryOptions {
  /** Milliseconds since 1970. Default: the real time. */
  now?: () => number;
}

/** Leases run on real time, so that moving the clock forward a day does not kill the workers. */
export function withRealLeases(store: Store, now: () => number): Backend {
  const deadlines = new Map<string, number>();
  const timeLeft = (id: string) => (deadlines.get(id) ?? 0) - performance.now();
  return backendFrom(store, (usual) => ({
    heartbeat(id, lease, details) {
      deadlines.set(id, performance.now() + lease);
      return usual.heartbeat(id, lease, details);
    },
    removeWorker(id) {
      deadlines.delete(id);
      return usual.removeWorker(id);
    },
    listWorkers: async () =>
      (await usual.listWorkers()).map((worker) => ({ ...worker, expiresAt: Math.round(now() + timeLeft(worker.id)) })),
    // While the clock stands still, one heartbeat cannot be told from the next.
    recover: (lost, owner) =>
      usual.recover(
        lost.filter(({ id, seenAt }) => seenAt !== now() || timeLeft(id) <= 0),
        owner,
      ),
  }));
}

/** A complete backend that keeps everything in this process. Several clients may share one. */
export const memory = ({ now = Date.now }: MemoryOptions = {}): Backend => withRealLeases(memoryStore(now), now);
