import type { Awaitable } from "../support/flow.js";
import type { Hint, MigrateOptions } from "./backend.js";
import type { Table, Value } from "./table.js";

/** A plain object, with a value for each of its table's fields. It survives `JSON.stringify`. */
export type Row = Record<string, unknown>;

/** A row fits if each field named has that value, is one of those values, or is within those bounds. */
export type Where<Field extends string = string> = { [F in Field]?: Value | readonly Value[] | Bounds };

/** No null is within any bounds. */
export interface Bounds {
  gt?: Value;
  gte?: Value;
  lt?: Value;
  lte?: Value;
}

export interface Selection<Field extends string = string> {
  /** One of the table's `indexes`. Default: its `key`. With a `limit`, the rows are the first in this order. */
  index?: string;
  where?: Where<Field>;
  descending?: boolean;
  offset?: number;
  limit?: number;
  /** A field for which `where` has a list. The `limit` then holds for each of its values. */
  per?: Field;
  /** Locks these rows and no other, until the transaction ends. `skip` leaves out those that another has locked. */
  lock?: "wait" | "skip";
  /** No other field is needed. */
  fields?: readonly Field[];
  /** Rows that are alike in their `fields` may be given once, and in any order. */
  distinct?: boolean;
  /**
   * Asks for the table's `bulk` field, which is otherwise left out. Each row then has its size as `bytes`, and null in
   * its place if that is more than this.
   */
  maxBytes?: number;
}

/** The store's rows, within one transaction. Each call sees the transaction's earlier writes. No list is empty. */
export interface Rows {
  /** The store's clock, in whole milliseconds since 1970. */
  now(): Awaitable<number>;
  find(table: Table, selection: Selection): Awaitable<Row[]>;
  /** If the table has `drawn` fields, each row gets the next id in them. The ids need be given only if `wantsIds`. */
  insert(table: Table, rows: readonly Row[], wantsIds: boolean): Awaitable<string[]>;
  /** Stores each row in place of any that has its key. */
  put(table: Table, rows: readonly Row[]): Awaitable<void>;
  /** Copies these fields from each row to the stored row that has its key, if that fits `where`. With `where`, says to how many. */
  update(table: Table, rows: readonly Row[], fields: readonly string[], where?: Where): Awaitable<number>;
  /** Says how many rows it deleted. */
  delete(table: Table, where: Where): Awaitable<number>;
  /** Stores each row, in order, unless one has its key. Locks and gives the rows that are then stored. */
  lockKeys(table: Table, rows: readonly Row[]): Awaitable<Row[]>;
  /** To pass to the listeners of `subscribe` once the transaction has committed. */
  hint?(hint: Hint): void;
}

/** It is synchronous if all the methods of `Rows` are. */
export type Work<T, R extends Rows = Rows> = (rows: R) => Awaitable<T>;

/**
 * What a transaction is for. A store may ignore it.
 * - `read` is brief, `lookup` must keep to its indexes, and `report` may take long.
 * - `statement`: each write may commit by itself.
 * - `guarded` may have to wait for a key that an application's transaction holds. `impatient` should throw
 *   `ConflictError` instead.
 * - `admission` need not be flushed to disk.
 * - `leases` and `heartbeat` concern only the table `workers`. A heartbeat should wait behind no other work.
 */
export type Purpose =
  | "read"
  | "lookup"
  | "report"
  | "statement"
  | "transaction"
  | "guarded"
  | "impatient"
  | "admission"
  | "leases"
  | "heartbeat";

/**
 * Keeps the rows of `tables`, and decides nothing. `backendFrom` makes a backend of it.
 *
 * Either its writes run one at a time, and it may ignore every `lock`. Or it locks rows as asked, and each `find` sees
 * all that was committed before that call.
 */
export interface Store<R extends Rows = Rows> {
  /** Shown in errors and reports. */
  readonly name: string;
  /** Makes whatever the tables need. Safe to repeat, and to run from many processes at once. */
  migrate(options?: MigrateOptions): Promise<void>;
  close(): Promise<void>;
  /** The same store, on connections that close by themselves. It must work after `close` too. */
  reopen(): Store<R>;
  /** Runs `work`, which only reads what is committed. */
  read<T>(work: Work<T, R>, purpose: Purpose): Awaitable<T>;
  /**
   * Runs `work` in a transaction, which is undone if that throws, and is durable when this returns. It may run `work`
   * again after a rollback, but never if a commit is in doubt. `producing`: an application's enqueue awaits it.
   */
  write<T>(work: Work<T, R>, purpose: Purpose, producing: boolean): Awaitable<T>;
  /** Without it, workers find work by polling. Returns a function that unsubscribes. */
  subscribe?(listener: (hint: Hint) => void): () => void;
  /** `write`, or with a `tx` `join`, for a store that is synchronous. */
  writeSync?<T>(work: Work<T, R>, tx: unknown): T;
  /**
   * Runs `work` in the application's transaction: all of it or, if it throws, none. With `lease`, it locks a running
   * job, so the transaction should be ended if it stalls for that many milliseconds.
   */
  join?<T>(tx: unknown, work: Work<T, R>, lease?: number): Awaitable<T>;
  /**
   * Opens a transaction, calls `use` with it as a `tx`, and then `finish` with the result. Commits only if that gives
   * `true`, and says whether it did. If `use` rejects with an `AbortedError`, the `tx` may still be in use.
   */
  lend?<T>(
    use: (tx: unknown) => Awaitable<T>,
    finish: (result: T, rows: R) => Awaitable<boolean>,
    lease: number,
  ): Promise<boolean>;
}
