import type { Flow, Hint } from "@strandwork/core/internal";
import type { QueryResult } from "../driver.js";
import type { Mode } from "../executor/modes.js";
import type { NestingRules } from "../executor/nesting/nested-transactions.js";
import type { Queries } from "../statements/queries.js";
import type { Value } from "../statements/sql.js";

/**
 * - `conflict`: a deadlock or a stale snapshot.
 * - `locked`: a lock wait timed out.
 * - `unavailable`: the server cannot write for now.
 * - `ended`: the statement needed a transaction that is no longer open.
 */
export type Trouble = "conflict" | "locked" | "connection" | "unavailable" | "schema" | "ended";

export type Purpose = Mode;

/** The statements around one transaction. */
export interface TransactionStatements {
  readonly begin: string[];
  /** The statement that commits, and passes the session's hints to other processes if the server can. */
  commit(db: Queries): string;
  /** Undoes what was set on the connection. */
  readonly restore: string[];
}

/** One `ctx.transaction`. It keeps the session's own isolation level and planner. */
export interface HandlerStatements extends TransactionStatements {
  readonly nesting?: NestingRules;
  /** Begins the transaction, and marks it so that it can be told from any later one on the connection. */
  open(db: Queries): Flow<void>;
  /** Whether the marked transaction is still open. Only the `last` check may use the mark up. */
  isOpen(db: Queries, last: boolean): Flow<boolean>;
  /** Ends the transaction from another connection. A server does not notice a closed socket while a statement runs. */
  terminate(db: Queries): Flow<void>;
}

export type Send = (text: string, values: unknown[]) => Promise<QueryResult>;

/** Hints from other processes. */
export interface HintListener {
  /** `false` once it has found that nothing can be heard. */
  readonly works: boolean;
  subscribe(listener: (hint: Hint) => void): () => void;
  close(): void;
}

/** How one kind of server takes statements, opens and ends transactions, and what its errors mean. */
export interface ServerRules {
  /** Sends a statement that has a `?` for each value, in the form that this server's drivers take. */
  send(send: Send, text: string, values: readonly Value[]): Promise<QueryResult>;
  /** `undefined` if the purpose needs no transaction. The server must end one that is idle for `stall` milliseconds. */
  transactionFor(purpose: Purpose, stall: number): TransactionStatements | undefined;
  handlerStatements(stall: number): HandlerStatements;
  readonly rollback: string;
  /** Whether statements that have no values can go as one text. */
  readonly chains: boolean;
  /** Whether an insert waits for a lock even in an `impatient` transaction. */
  readonly insertsWait: boolean;
  /** Set if a statement that fails aborts its transaction: the code with which later statements are then refused. */
  readonly abortedCode?: string;
  /** For a server that has no notifications. See `Executor`. */
  readonly probeInterval?: number;
  /** The server's code, where most libraries put it. For a caller's transaction that no driver of ours knows. */
  usualCode(error: unknown): string | number | undefined;
  troubleOf(code: string | number, message: string): Trouble | undefined;
  /** Whether plain reads in this caller's transaction see the latest commits, and take no locks. */
  readsLatest(db: Queries): Flow<boolean>;
  /** Passes on the hints of a script that ran in a caller's transaction. */
  announce?(db: Queries): Flow<void>;
}
