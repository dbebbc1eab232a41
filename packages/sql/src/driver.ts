import type { Awaitable } from "@strandwork/core/backend";

export interface QueryResult {
  /** An object for each row, by the columns' own names. A write has none. */
  rows: Record<string, unknown>[];
  /** How many rows a write matched. It may be left out in a caller's transaction. */
  changes?: number;
  /** The id that an insert drew, on MySQL and SQLite. If it is left out, the queue asks for it. */
  insertId?: string | number | bigint;
}

export interface AcquireRequest {
  /** The queue will keep it for long, as for its heartbeat. If you can, open it outside the application's pool. */
  dedicated: boolean;
  /** On SQLite, the file to open in place of the database, such as the one that holds the workers' leases. */
  filename?: string;
  /** On SQLite, open it read-only. */
  readOnly?: boolean;
}

/** An application's open transaction. */
export interface AdoptedTransaction {
  query(text: string, values: unknown[]): Awaitable<QueryResult>;
  /** The same for every wrapper of one connection. Default: the `tx` itself. */
  identity?: object;
  /** Whether `query` refuses a statement once the transaction has ended. If not, the queue first asks the server. */
  guarded?: boolean;
}

/** By its shape, so that the adapters' types compile without Node's. */
export interface Socket {
  readonly bytesRead: number;
  readonly bytesWritten: number;
  destroy(error: Error): void;
}

export interface ListenEvents {
  onNotification(payload: string): void;
  onClose(): void;
}

export interface Rewritten {
  /** What to send in place of the handler's text. */
  text: string;
  /** Call it as you send, if you will learn the outcome. Then call what it gives, with the error if there was one. */
  sent(): (error?: unknown) => void;
}

/** What a handler's `tx` is built from, so that a transaction that is opened on it becomes a savepoint. */
export interface Nesting {
  /** Gives an object that works as `target` does but for these `members`, and that an enqueue takes as `tx`. */
  standIn<T extends object>(target: T, members: object): T;
  /** For each text that the handler sends. It throws once the transaction is over. */
  rewrite(text: string): Rewritten;
  /** In place of `rewrite`, for a statement that must go as it is, or whose text is not known. */
  notice(text?: string): void;
  /** Puts `rewrite` before a method that takes a text, or an object that has it under `key`, and perhaps a callback. */
  queryMethod(send: (...args: never[]) => unknown, key: string): (...args: unknown[]) => unknown;
  /** Runs `work` as a nested transaction. `send` must go through `rewrite`. */
  transaction<T>(send: (text: string) => PromiseLike<unknown>, begin: string, work: () => T): Promise<Awaited<T>>;
  /** Has the caller's nested `transaction`, or else the whole transaction, rolled back when its work is done. */
  rollBack(): void;
}

/** What one database library needs: how it lends connections, sends statements and reports errors. */
export interface Driver<Connection extends object = object> {
  /** Lends a connection that is in no transaction. `ctx.transaction` hands it to the handler. */
  acquire(request: AcquireRequest): Awaitable<Connection>;
  /**
   * `text` has the server's own placeholders. On PostgreSQL, a text with no values may hold several statements, of
   * which at most one gives rows.
   */
  query(connection: Connection, text: string, values: unknown[]): Awaitable<QueryResult>;
  /** A `broken` connection must be closed at once, and never lent again. */
  release(connection: Connection, broken: boolean): void;
  /** Takes a `tx` of this library, or a connection that `acquire` gave. Gives `undefined` for anything else. */
  adopt(tx: object): AdoptedTransaction | undefined;
  /**
   * The server's code: a SQLSTATE on PostgreSQL, an error number on MySQL, a result code or its name on SQLite. On a
   * server, an error of `query` that has none is taken for a lost connection.
   */
  errorCode(error: unknown): string | number | undefined;
  /**
   * On PostgreSQL, opens a dedicated connection that reports notifications. The queue sends `listen` on it, and ends
   * it with `release`. `processId` is the one that the server announced. Without this member, workers poll.
   */
  listen?(events: ListenEvents): Promise<{ connection: Connection; processId?: number }>;
  /** Required on SQLite. It is asked of connections and of whatever `adopt` takes, and is false for one that is closed. */
  inTransaction?(connection: Connection): boolean;
  /** On a server, makes the `tx` of a `ctx.transaction`. Without it, a helper's `commit` fails the job for good. */
  lend?(connection: Connection, nesting: Nesting): object;
  close?(): Awaitable<void>;
  /** The library's name, for errors. */
  readonly name?: string;
  /** How many pooled connections there can be. Default 10. */
  readonly size?: number;
  /**
   * PostgreSQL runs in this process, with one connection that the application shares. The queue then asks for no
   * dedicated connection, and never asks the database to end a session.
   */
  readonly embedded?: boolean;
  /** Equal for the drivers of one database, so that a worker hears at once of what its process enqueues. */
  readonly database?: unknown;
  /** With it, a `ctx.transaction` whose connection has gone silent fails, and does not wait for ever. */
  socketOf?(connection: Connection): Socket | undefined;
}
