import type { ClaimRequest } from "../../backend/backend.js";
import type { Claim } from "../../backend/job.js";
import type { Demand } from "../../policy/admission/lines/windows.js";

export type Ask = (request: ClaimRequest) => Promise<Claim[]>;

/** A worker's way of taking one kind of work: single jobs, or the batches of one job. */
export interface Fetcher {
  /** There may be work. */
  wake(): void;
  /** Outcomes were stored. */
  onStored(): void;
  /** Jobs that the quarantine kept back may start. */
  resume(): void;
  /** Takes up to `count` jobs from `ask`, or gives `undefined` if it wants none. */
  claimWith?(count: number, ask: Ask): Promise<void> | undefined;
  /** What it would claim next, for admission to make ready. */
  demand(): Pick<Demand, "routes" | "depth" | "starved">;
  /** Gives back the jobs that it has not started. */
  shed(): void;
  /** Claims no more. Resolves once no claim is in flight. */
  stop(): Promise<void>;
  /** A claim that began after the latest `wake` found no more, and it has nothing under way. */
  readonly idle: boolean;
}
