import type { Agenda, Backend } from "../backend/backend.js";
import type { QueueRecord } from "../backend/inspection.js";
import { findAdmissible, Runnable } from "../policy/runnable.js";
import { drive } from "../support/flow.js";

/** A key's limit can hold back most of the jobs that were looked at, so a small `max` must not make the look shallow. */
const smallestSample = 10_000;
const idsAtOnce = 1000;

/** The jobs of workers whose lease has run out. They show as running, but only a live worker can free them. */
async function addOrphans(backend: Backend, now: number, runnable: Runnable) {
  for (const { id, expiresAt } of await backend.listWorkers()) {
    const ids = expiresAt > now ? [] : (await backend.claimsOf(id)).map((claim) => claim.id);
    while (ids.length) {
      const groups = await backend.groupJobs({ ids: ids.splice(0, idsAtOnce) }, "queue", { limit: idsAtOnce });
      for (const { value, count } of groups) runnable.add(value, count, expiresAt);
    }
  }
}

/** The jobs that need only a worker. Many are not `ready`, since it is workers that move jobs on. */
export async function findRunnable(
  backend: Backend,
  queues: QueueRecord[],
  { now, admitAt, turns }: Agenda,
  max = 2 ** 31 - 1,
): Promise<Runnable> {
  const sample = Math.max(max, smallestSample);
  const someLackWorker = queues.some(({ paused, counts }) => !paused && counts.paused);
  // When admission has nothing to do, whatever could be let through is ready, however many jobs wait.
  const admissionLags = turns || someLackWorker || (admitAt !== null && admitAt <= now);
  const runnable = admissionLags
    ? await backend.readGates((store) => drive(findAdmissible(store, sample)))
    : new Runnable();
  for (const { name, counts, oldestReadyAt } of queues) runnable.add(name, counts.ready ?? 0, oldestReadyAt ?? now);
  await addOrphans(backend, now, runnable);
  return runnable;
}
