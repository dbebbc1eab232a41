import type { Claim } from "../backend/job.js";
import type { AbortCode } from "../errors.js";
import type { Task } from "../job/task.js";
import type { Indexed } from "../support/indexed-set.js";
import type { RunLog } from "./logging/log-writer.js";

/**
 * A claim, from the moment that it arrives until its end is stored.
 * A class, because V8 moves long-lived object literals to the old generation, where they pile up.
 */
export class HeldClaim implements Indexed {
  index = -1;
  /** It was found to be cancelled or lost, and must not start. */
  withdrawn = false;
  /** Set while a handler has it. */
  execution: RunningHandler | undefined = undefined;
  /** The write that records its start after the fact, if there has been one. */
  recording: Promise<unknown> | undefined = undefined;
  /** Set once its handler has called `ctx.log`. */
  log: RunLog | undefined = undefined;
  readonly bytes: number;

  constructor(
    readonly claim: Claim,
    /** The database has it as `prefetched`. */
    public prefetched: boolean,
    /** The sum of payloads that it counts toward. */
    readonly account: Account,
  ) {
    this.bytes = Buffer.byteLength(claim.payload);
  }
}

export interface Account {
  bytes: number;
}

/** What the rest of a worker knows of an `Execution`. */
export interface RunningHandler extends Indexed {
  readonly task: Task;
  readonly heldClaims: HeldClaim[];
  readonly startedAt: number;
  /** Its handler has been called. */
  readonly began: boolean;
  /** Its handler has a transaction of its own, with which any other write of the job could conflict. */
  readonly transacts: boolean;
  /** Tells the handler to stop, and abandons it if it has not after `grace`. */
  abort(code: AbortCode, grace?: number): void;
  /** An operator cancelled this job, or another worker now has it. */
  interrupt(held: HeldClaim, code: AbortCode): void;
}
