import type { Agenda, Backend } from "../backend/backend.js";
import { countAdmissible } from "../policy/runnable.js";
import { drive } from "../support/flow.js";

/** A key's limit can hold back most of the jobs that were looked at, so a small `max` must not make the look shallow. */
const smallestSample = 10_000;
const idsAtOnce = 1000;

/** The jobs of workers whose lease has run out. They show as running, but only a live worker can free them. */
async function* orphans(backend: Backend, now: number) {
  for (const { id, expiresAt } of await backend.listWorkers()) {
    const ids = expiresAt > now ? [] : (await backend.claimsOf(id)).map((claim) => claim.id);
    while (ids.length) yield* await backend.groupJobs({ ids: ids.splice(0, idsAtOnce) }, "queue", { limit: idsAtOnce });
  }
}

/** By queue, the jobs that are not `ready` although they need only a worker, since it is workers that move jobs on. */
export async function runnableBesidesReady(backend: Backend, { now, admitAt, turns }: Agenda, max = 2 ** 31 - 1) {
  const sample = Math.max(max, smallestSample);
  // When admission has nothing to do, whatever could be let through is ready, however many jobs wait.
  const admissionLags = turns || (admitAt !== null && admitAt <= now);
  const admissible = admissionLags
    ? await backend.readGates?.((store) => drive(countAdmissible(store, sample)))
    : undefined;
  const counts = admissible ?? new Map<string, number>();
  for await (const { value, count } of orphans(backend, now)) counts.set(value, (counts.get(value) ?? 0) + count);
  return counts;
}
