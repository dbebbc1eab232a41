import type { Outcome } from "../../backend/backend.js";
import type { SingleExecution } from "../running/own-commit.js";

type WithoutClaim<T> = T extends unknown ? Omit<T, "id" | "token"> : never;

export type Decision = WithoutClaim<Outcome>;

/** What durable steps need of the run that they are in. */
export interface SteppingExecution extends SingleExecution {
  /** The handler has called `ctx.snooze`, or the run's end is decided in some other way. */
  readonly snoozing: boolean;
  /** The handler has called `ctx.transaction` or `ctx.completeIn`. */
  readonly commitsItself: boolean;
  /** `ctx.signal` has been read outside any step, so the work of any may have it. */
  readonly sharedSignal: boolean;
  /** It was a step's own timeout that aborted the run, and that is no failure of the other steps. */
  abortedForStep: boolean;
  /** Has the run end so, whatever its handler or a middleware does. */
  decide(decision: Decision): void;
}
