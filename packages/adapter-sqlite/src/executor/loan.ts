import { StrandworkError } from "@strandwork/core";
import type { SqliteConnection } from "./connection.js";

export const transactionEnded = (options?: ErrorOptions) =>
  new StrandworkError("invalid", "The transaction was ended inside ctx.transaction", options);

const isStatement = (value?: { run?: unknown; all?: unknown } | null) =>
  typeof (value?.run ?? value?.all) === "function";

/** Whatever a library calls its flags for being open and in a transaction, they read as false. Some throw once closed. */
function asIfClosed(target: object, key: string | symbol) {
  try {
    const value = Reflect.get(target, key);
    return value === true ? false : value;
  } catch {
    return false;
  }
}

/**
 * A connection as the callbacks of `ctx.transaction` get it. Outside a transaction each write would commit by itself,
 * so the handle and its statements refuse every call once the transaction has ended early, or the loan is revoked.
 */
export class Loan {
  readonly handle: object;
  #state: "idle" | "lent" | "ended" | "revoked" = "idle";
  readonly #iterators = new Set<Iterator<unknown>>();

  constructor(readonly connection: SqliteConnection) {
    this.handle = this.#guard(connection.handle);
  }

  /** The connection has begun a transaction. */
  lend(): void {
    this.#state = "lent";
  }

  /** The transaction was committed, so the same handle can serve the next. */
  takeBack(): void {
    this.#state = "idle";
    this.#endQueries();
  }

  revoke(): void {
    this.#state = "revoked";
    this.#endQueries();
  }

  /** A query that is half read may prevent a rollback, or keep an old snapshot from which no write can begin. */
  #endQueries() {
    for (const iterator of this.#iterators) {
      try {
        iterator.return?.();
      } catch {
        // The callback closed the connection, and its queries with it.
      }
    }
    this.#iterators.clear();
  }

  #guard<T extends object>(target: T): T {
    const proxy: T = new Proxy(target, {
      get: (_, key) => {
        const value = this.#state === "revoked" ? asIfClosed(target, key) : Reflect.get(target, key);
        if (typeof value !== "function" || key === "constructor") return value;
        return (...args: unknown[]) => {
          const result = this.#call(() => value.apply(target, args));
          if (typeof result?.next === "function") this.#iterators.add(result);
          return result === target ? proxy : isStatement(result) ? this.#guard(result) : result;
        };
      },
    });
    return proxy;
  }

  #call<T>(method: () => T): T {
    if (this.#state === "revoked") throw new TypeError("The database connection is not open");
    if (this.#state === "ended") throw transactionEnded();
    try {
      return method();
    } finally {
      if (this.#state === "lent" && !this.connection.inTransaction) this.#state = "ended";
    }
  }
}
