import { forget, type WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";

interface Batch {
  heldClaims: HeldClaim[];
  /** Resolves with whether the write was made. */
  written: Promise<boolean>;
}

/** For each worker, the starts of this turn of the event loop, which share a write. */
const gathering = new WeakMap<WorkerContext, Batch>();

async function write(worker: WorkerContext, careful: HeldClaim[]): Promise<boolean> {
  await new Promise((resolve) => process.nextTick(resolve));
  gathering.delete(worker);
  try {
    const tokens = await worker.backend.transferLock(
      careful.map((held) => held.claim),
      worker.id,
    );
    for (const [i, held] of careful.entries()) {
      held.prefetched = false;
      if (tokens[i] === null) forget(worker, held);
    }
    // A job that was refused its start may have expired.
    if (tokens.includes(null)) worker.onUnseenFailure();
    return true;
  } catch (error) {
    worker.events.report(error, "Could not record the start of a job");
    return false;
  }
}

/** Records the start of jobs that may not run without that. Gives those that may now run. */
export async function recordStart(worker: WorkerContext, heldClaims: HeldClaim[]): Promise<HeldClaim[]> {
  const careful = heldClaims.filter((held) => held.claim.careful);
  if (!careful.length) return heldClaims;
  let batch = gathering.get(worker);
  if (batch) batch.heldClaims.push(...careful);
  else {
    batch = { heldClaims: careful, written: write(worker, careful) };
    gathering.set(worker, batch);
  }
  if (await batch.written) return heldClaims.filter((held) => worker.heldClaims.has(held));
  worker.settler.giveBack(heldClaims);
  return [];
}
