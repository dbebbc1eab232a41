import type { Backend } from "../backend/backend.js";

export interface OpenTransaction {
  /** What an application would pass as `tx`. */
  tx: object;
  commit(): Promise<void>;
  rollback(): Promise<void>;
}

/** A store for the conformance suite to work in. Cases that need a member that is left out are listed as unsupported. */
export interface Subject {
  /** A backend for this store, with connections of its own. The suite migrates it and closes it. */
  connect(): Backend;
  /** Empties the store. The suite calls it before each case, with no backend open. */
  clear(): Promise<void>;
  /** Removes all that the suite made. */
  destroy?(): Promise<void>;
  /** Opens an application's transaction on a connection of its own, at one of `isolationLevels`. */
  begin?(isolation?: string): Promise<OpenTransaction>;
  isolationLevels?: string[];
  /** An open transaction delays every other write. */
  singleWriter?: boolean;
  /** Its `settle` claims the jobs that follow on the strands and slots that it frees. */
  handsOver?: boolean;
  /** The database runs in this process and reads its `Date`, so the two clocks cannot differ. */
  sharesClock?: boolean;
  /** Makes it as if this many milliseconds had passed, for all but workers' leases. Stored times may shift. */
  advance?(ms: number): Promise<void>;
  /** Makes the ids of new jobs at least this. */
  raiseIds?(id: string): Promise<void>;
  /** How many rows the store holds about keys and pipelines: everything but jobs, workers, settings and counters. */
  countKeyRows?(): Promise<number>;
  /** How many connections are waiting for a lock in this store, or `undefined` if the server will not say. */
  countLockWaits?(): Promise<number | undefined>;
}
