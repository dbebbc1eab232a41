import { forget, type WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";

/** Records the start of jobs that may not run without that. Gives those that may now run. */
export async function recordStart(worker: WorkerContext, heldClaims: HeldClaim[]): Promise<HeldClaim[]> {
  const careful = heldClaims.filter((held) => held.claim.careful);
  if (!careful.length) return heldClaims;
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
    return heldClaims.filter((held) => worker.heldClaims.has(held));
  } catch (error) {
    worker.events.report(error, "Could not record the start of a job");
    worker.settler.giveBack(heldClaims);
    return [];
  }
}
