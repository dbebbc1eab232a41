import type { Awaitable, Hint } from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import type { Script } from "../statements/session.js";
import type { Mode } from "./modes.js";

export type Run = <T>(mode: Mode, script: Script<T>) => Promise<T>;

/** Gets scripts their connections and transactions. It may run a script again after a rollback. */
export interface Executor {
  readonly dialect: Dialect;
  /** Equal for the executors of one store in this process. */
  readonly store: unknown;
  /** Whether a transaction locks the whole store, so that no key is held by itself. */
  readonly singleWriter?: boolean;
  /** `producing`: the caller is an enqueue, which may be inside a transaction that it did not mention. */
  run<T>(mode: Mode, script: Script<T>, producing?: boolean): Promise<T>;
  /** Runs a script in the caller's transaction: all of it or, if `several` statements make it up, none. */
  join<T>(tx: unknown, script: Script<T>, several: boolean): Awaitable<T>;
  /** The `storeName` of its own store, found without the pool, which callers may have used up. `undefined` if it cannot be. */
  ownStoreName(): Awaitable<string | undefined>;
  runSync?<T>(tx: unknown, script: Script<T>): T;
  /** Runs the user's `work` in a transaction, then the script made from its result. Commits if that says so. */
  transact<T>(
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    lease: number,
  ): Promise<boolean>;
  /** The shortest lease of a worker on this executor bounds how long a transaction or a statement may stall. */
  noteLease(lease: number): void;
  /** Whether `listen` also tells when a caller's transaction has committed. */
  readonly hearsCommits?: boolean;
  /** Hints from other processes. */
  listen?(listener: (hint: Hint) => void): () => void;
  /** Set if other processes cannot send hints: how many milliseconds apart the `Lookout` probes for their work. */
  readonly probeInterval?: number;
  /** Tells of any process's writes, perhaps before their commit, until it is ended. `undefined` if it cannot now. */
  watchWrites?(onWrite: () => void): (() => void) | undefined;
  close(): Promise<void>;
}
