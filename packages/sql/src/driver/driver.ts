import type { Awaitable, Hint } from "@strandwork/core/backend";
import type { Dialect } from "../dialect.js";
import type { Script } from "../session.js";

/**
 * - `read`: statements that only read. `lookup` must also keep to its indexes, and `report` may take long.
 * - `statement`: one write, which commits itself.
 * - `transaction`: at READ COMMITTED. `guarded` may have to wait for an application's transaction, and `admission`
 *   need not be flushed to disk: if it is lost, so is the deletion of its nudges. The plain reads of a `claim` only find
 *   rows to lock, so they may see what is not committed.
 * - `aside`: single statements on the workers' leases, which SQLite keeps in a file of their own.
 * - `heartbeat`: the same, to renew or end a lease. It has a connection to itself, so nothing waits ahead of it.
 */
export type Mode =
  | "read"
  | "lookup"
  | "report"
  | "statement"
  | "transaction"
  | "claim"
  | "guarded"
  | "admission"
  | "aside"
  | "heartbeat"
  | "migration";

export type Run = <T>(mode: Mode, script: Script<T>) => Promise<T>;

/** Gets scripts their connections and transactions. It may run a script again after a rollback. */
export interface Driver {
  readonly dialect: Dialect;
  /** Equal for the drivers of one store in this process. */
  readonly store: unknown;
  /** `producing`: the caller is an enqueue, which may be inside a transaction that it did not mention. */
  run<T>(mode: Mode, script: Script<T>, producing?: boolean): Promise<T>;
  /** Runs a script in the caller's transaction: all of it or, if `several` statements make it up, none. */
  join<T>(tx: unknown, script: Script<T>, several: boolean): Awaitable<T>;
  runSync?<T>(tx: unknown, script: Script<T>): T;
  /** Runs the user's `work` in a transaction, then the script made from its result. Commits if that says so. */
  transact<T>(
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    lease: number,
  ): Promise<boolean>;
  /** The shortest lease of a worker on this driver bounds how long a transaction or a statement may stall. */
  noteLease(lease: number): void;
  /** Hints from other processes. */
  listen?(listener: (hint: Hint) => void): () => void;
  close(): Promise<void>;
}
