import type { ClaimRequest } from "../../backend/backend.js";
import type { WorkerContext } from "../context.js";
import { type Account, HeldClaim } from "../held-claim.js";
import type { Ask } from "./fetcher.js";

/** Claims jobs and registers them. Gives none if the lease lapsed meanwhile, as they may already be someone else's. */
export async function claim(
  worker: WorkerContext,
  request: Pick<ClaimRequest, "names" | "limit" | "prefetch" | "maxBytes" | "skipShapes">,
  account: Account,
  ask: Ask = (request) => worker.backend.getAndLockNextAvailable(request),
): Promise<HeldClaim[]> {
  const { config, lease, heldClaims } = worker;
  const { queues, minPriority, maxPriority, forcedLatency } = config;
  const { term } = lease;
  const call = ask({ owner: worker.id, queues, minPriority, maxPriority, forcedLatency, ...request }).then((claims) =>
    claims.map((claim) => {
      const held = new HeldClaim(claim, claim.careful || request.prefetch === true, account);
      account.bytes += held.bytes;
      heldClaims.add(held);
      return held;
    }),
  );
  const inFlight = { index: -1, call };
  worker.claiming.add(inFlight);
  try {
    const claimed = await call;
    worker.claimed += claimed.length;
    if (lease.holds() && lease.term === term) return claimed;
    worker.settler.giveBack(claimed);
    return [];
  } catch (error) {
    worker.onDoubt();
    throw error;
  } finally {
    worker.claiming.delete(inFlight);
  }
}

export const claimsInFlight = ({ claiming }: WorkerContext) =>
  Promise.allSettled(Array.from(claiming, ({ call }) => call));
