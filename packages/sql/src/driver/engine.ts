import { ConflictError, StrandworkError, UnavailableError } from "@strandwork/core";
import type { Flow } from "@strandwork/core/backend";
import type { Dialect } from "../dialect.js";
import { schemaError } from "../migrations.js";
import type { Connection, Session } from "../session.js";
import type { Mode } from "./driver.js";
import type { Socket } from "./link.js";

/**
 * - `conflict`: a deadlock or a stale snapshot.
 * - `locked`: a lock wait timed out.
 * - `unavailable`: the server cannot write for now.
 * - `ended`: the statement needed a transaction that is no longer open.
 */
export type Trouble = "conflict" | "locked" | "connection" | "unavailable" | "schema" | "ended";

/** `impatient` is a `guarded` write that gives up at once if its key is held. */
export type Purpose = Mode | "impatient";

/** How a transaction ends. `destroy` is for a connection that someone else may still be using. */
export type Ending = "commit" | "rollback" | "destroy";

/** The statements around one transaction. */
export interface Bracket {
  readonly begin: string[];
  /** The statement that commits, and passes the session's hints to other processes if the server can. */
  commit(db: Session): string;
  /** Undoes what was set on the connection. */
  readonly restore: string[];
}

/** One `ctx.transaction`. It keeps the session's own isolation level and planner. */
export interface HandlerBracket extends Bracket {
  /** Begins the transaction, and marks it so that it can be told from any later one on the connection. */
  open(db: Session, handle: object): Flow<void>;
  /** Whether the marked transaction is still open. Only the `last` check may use the mark up. */
  isOpen(db: Session, last: boolean): Flow<boolean>;
  /** Ends the transaction from another connection. A server does not notice a closed socket while a statement runs. */
  terminate(db: Session): Flow<void>;
}

/** A caller's transaction. */
export interface Adopted {
  connection: Connection;
  /** The same for every wrapper of one connection. */
  identity: object;
  /** Whether `connection` itself refuses to send a statement outside a transaction. */
  guarded: boolean;
}

/** How one kind of server opens and ends transactions, and what its errors mean. */
export interface Engine {
  /** `undefined` if the purpose needs no transaction. The server must end one that is idle for `stall` milliseconds. */
  bracket(purpose: Purpose, stall: number): Bracket | undefined;
  handlerBracket(stall: number): HandlerBracket;
  readonly rollback: string;
  /** Whether statements that have no values can go as one text. */
  readonly chains: boolean;
  /** Whether an insert waits for a lock even in an `impatient` transaction. */
  readonly insertsWait: boolean;
  socketOf(handle: object): Socket;
  classify(error: unknown): Trouble | undefined;
  adopt(tx: unknown): Adopted;
  /** Whether plain reads in this caller's transaction see the latest commits, and take no locks. */
  readsLatest(db: Session): Flow<boolean>;
  /** Passes on the hints of a script that ran in a caller's transaction. */
  announce?(db: Session): Flow<void>;
}

const keyAdvice =
  "Another transaction has held this key too long. If this call was made inside a transaction, pass that as { tx }.";

/** Gives a driver's error the class that says what to do about it. */
export function explain(engine: Engine, dialect: Dialect, cause: unknown): unknown {
  if (cause instanceof StrandworkError) return cause;
  const { message } = cause as Error;
  switch (engine.classify(cause)) {
    case "conflict":
      return new ConflictError(`The transaction conflicts with another; roll it back and run it again (${message})`, {
        cause,
      });
    case "locked":
      return new ConflictError(keyAdvice, { cause });
    case "schema":
      return schemaError(dialect, 0, { cause });
    case "connection":
    case "unavailable":
      return new UnavailableError(`The database is unavailable: ${message}`, { cause });
    default:
      return cause;
  }
}
