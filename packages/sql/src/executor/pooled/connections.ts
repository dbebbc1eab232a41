import { ConflictError, StrandworkError, UnavailableError } from "@strandwork/core";
import type { Dialect } from "../../dialect/dialect.js";
import type { Send, ServerRules, Trouble } from "../../dialect/server-rules.js";
import type { AdoptedTransaction, Driver, QueryResult } from "../../driver.js";
import { identityOf, refuseUnwrappedOrm } from "../../orms/orm-transaction.js";
import { asQueryTransaction, resultOf } from "../../orms/query-transaction.js";
import { schemaError } from "../../schema/format.js";
import type { Connection } from "../../statements/queries.js";
import type { Value } from "../../statements/sql.js";
import { cameFromStatement, codeOf, noteCode } from "../error-codes.js";
import { answered, SilenceError } from "./time-limits.js";

/** A connection to a server, on loan from the driver. */
export interface Borrowed {
  /** The driver's own object. */
  readonly handle: object;
  query(text: string, values: readonly Value[]): Promise<QueryResult>;
  /** A broken connection is destroyed, and not reused. */
  release(broken: boolean): void;
}

/** A caller's transaction. */
export type Joined = Connection &
  Required<Pick<AdoptedTransaction, "identity" | "guarded">> & {
    /** Its `identity` is that of a connection. A wrapper may stand for another connection at each call. */
    ofDriver: boolean;
  };

const keyAdvice =
  "Another transaction has held this key too long. If this call was made inside a transaction, pass that as { tx }.";

/** A driver's connections, speaking one server's dialect. */
export class Connections {
  constructor(
    readonly driver: Driver,
    private readonly dialect: Dialect,
    private readonly rules: ServerRules,
  ) {}

  async borrow(dedicated: boolean): Promise<Borrowed> {
    return this.wrap(await this.driver.acquire({ dedicated }));
  }

  wrap(handle: object): Borrowed {
    const { driver, rules } = this;
    const send = this.#notingErrors((text, values) => driver.query(handle, text, values));
    return {
      handle,
      query: (text, values) => rules.send(send, text, values),
      release: (broken) => driver.release(handle, broken),
    };
  }

  join(tx: object): Joined {
    const { driver, rules } = this;
    refuseUnwrappedOrm(tx);
    const adopted = driver.adopt(tx);
    const send = adopted ? this.#notingErrors((text, values) => adopted.query(text, values)) : this.#throughWrapper(tx);
    return {
      identity: adopted?.identity ?? identityOf(tx),
      ofDriver: adopted !== undefined,
      guarded: adopted?.guarded === true,
      query: (text, values) => rules.send(send, text, values),
    };
  }

  classify(error: unknown): Trouble | undefined {
    if (error instanceof StrandworkError) return undefined;
    const fromStatement = cameFromStatement(error);
    const code = fromStatement ? codeOf(error) : Object(error) === error ? this.driver.errorCode(error) : undefined;
    if (code !== undefined) return this.rules.troubleOf(code, String((error as Error).message));
    return fromStatement ? "connection" : undefined;
  }

  /** Gives a driver's error the class that says what to do about it. */
  explain(cause: unknown): unknown {
    const { message } = cause as Error;
    switch (this.classify(cause)) {
      case "conflict":
        return new ConflictError(`The transaction conflicts with another; roll it back and run it again (${message})`, {
          cause,
        });
      case "locked":
        return new ConflictError(keyAdvice, { cause });
      case "schema":
        return schemaError(this.dialect, 0, { cause });
      case "connection":
      case "unavailable":
        return new UnavailableError(`The database is unavailable: ${message}`, { cause });
      default:
        return cause;
    }
  }

  #notingErrors(query: AdoptedTransaction["query"]): Send {
    return async (text, values) => {
      try {
        return await query(text, values);
      } catch (error) {
        noteCode(error, this.driver.errorCode(error));
        throw error;
      }
    };
  }

  /** The wrapper may be of another library than the driver, and may throw for reasons of its own. */
  #throughWrapper(tx: object): Send {
    const caller = asQueryTransaction(tx, this.driver.name ?? "this driver", this.dialect.name);
    return (text, values) =>
      resultOf(caller.query(text, values)).catch((error) => {
        const code = this.rules.usualCode(error);
        if (code !== undefined) noteCode(error, code);
        throw error;
      });
  }
}

const poolAdvice =
  "No connection was free, or the server is not answering. If this call was made inside a transaction, pass that as { tx }.";

export async function borrowWithin(pending: Promise<Borrowed>, ms: number): Promise<Borrowed> {
  try {
    return await answered(pending, ms);
  } catch (cause) {
    pending.then(
      (late) => late.release(false),
      () => {},
    );
    if (cause instanceof StrandworkError) throw cause;
    const { message, code } = cause as { message?: string; code?: string };
    const detail = cause instanceof SilenceError ? poolAdvice : message || code;
    throw new UnavailableError(`Could not get a connection to the database. ${detail}`, { cause });
  }
}
