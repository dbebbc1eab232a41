import { ConflictError, StrandworkError, UnavailableError } from "@strandwork/core";
import type { Flow } from "@strandwork/core/backend";
import type { Dialect } from "../dialect.js";
import { schemaError } from "../migrations.js";
import type { Connection, Session } from "../session.js";
import type { Mode } from "./driver.js";
import type { Socket } from "./link.js";

/** `conflict`: a deadlock or a stale snapshot. `locked`: a lock wait timed out. `unavailable`: it cannot write for now. */
export type Trouble = "conflict" | "locked" | "connection" | "unavailable" | "schema";

/** `user` is a `ctx.transaction`, which keeps the session's own isolation level and planner. */
export type Purpose = Mode | "user";

/** How one kind of server opens and ends transactions, and what its errors mean. */
export interface Engine {
  /** `undefined` if the purpose needs no transaction. The server must end one that is idle for `stall` milliseconds. */
  begin(purpose: Purpose, stall: number): string[] | undefined;
  /** The statement that commits, and passes the session's hints to other processes if the server can. */
  commit(db: Session): string;
  /** Undoes what `begin` set on the connection. */
  readonly restore: string | undefined;
  /** Whether statements that have no values can go as one text. */
  readonly chains: boolean;
  socketOf(handle: object): Socket;
  classify(error: unknown): Trouble | undefined;
  /** Recognises a caller's transaction. `identity` is the same for every wrapper of one. */
  adopt(tx: unknown): { connection: Connection; identity: object };
  /** Sets the savepoint named, or throws if there is no transaction. */
  savepoint(db: Session, name: string): Flow<void>;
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
