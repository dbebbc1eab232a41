import { poll } from "../../support/time.js";
import type { WorkerContext } from "../context.js";
import type { HeldClaim } from "../held-claim.js";
import { summaryOf } from "../settling/ending.js";

/**
 * For a handler that has gone on after its job was suspended, `after` milliseconds of seeming to rest. It was awaiting
 * something slow, or something that `PlainAwaits` cannot see. Its job is woken, and is given longer from then on.
 */
export function wakeEarlySleeper(worker: WorkerContext, held: HeldClaim, after: number): void {
  const { backend, chores, config, events, heldClaims, logger } = worker;
  const patience = Math.ceil(2 * after + 50);
  logger.warn({ job: summaryOf(held.claim) }, "A job was suspended while it awaited something that is no step");
  // Apart, because the worker may have stopped and its client may be closed.
  const look = () => backend.apart((own) => own.administer([held.claim.id], { kind: "look", patience }));
  const wake = async () => (!heldClaims.has(held) && !(await look()).busy.length) || null;
  const waking = events.guard(() => poll(wake, config.lease), "Could not wake a job");
  chores.add(waking);
  void waking.then(() => chores.delete(waking));
}
