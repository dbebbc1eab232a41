import { StrandworkError } from "@strandwork/core";
import type { Database } from "better-sqlite3";

export const transactionEnded = (options?: ErrorOptions) =>
  new StrandworkError("invalid", "The transaction was ended inside ctx.transaction", options);

/**
 * A connection as the callbacks of `ctx.transaction` get it. Outside a transaction each write would commit by itself,
 * so the handle and its statements refuse every call once the transaction has ended early, or the loan is revoked.
 */
export class Loan {
  readonly handle: Database;
  #state: "idle" | "lent" | "ended" | "revoked" = "idle";
  readonly #iterators = new Set<Iterator<unknown>>();

  constructor(readonly database: Database) {
    this.handle = this.#guard(database);
  }

  /** The connection has begun a transaction. */
  lend(): void {
    this.#state = "lent";
  }

  /** The transaction was committed, so the same handle can serve the next. */
  takeBack(): void {
    this.#state = "idle";
    this.#iterators.clear();
  }

  revoke(): void {
    this.#state = "revoked";
    // better-sqlite3 will not roll back while a query is half read.
    if (this.database.open) for (const iterator of this.#iterators) iterator.return?.();
  }

  #guard<T extends object>(target: T): T {
    const proxy: T = new Proxy(target, {
      get: (_, key) => {
        const value = Reflect.get(target, key);
        if (this.#state === "revoked" && (key === "open" || key === "inTransaction")) return false;
        if (typeof value !== "function" || key === "constructor") return value;
        return (...args: unknown[]) => {
          const result = this.#call(() => value.apply(target, args));
          if (key === "iterate") this.#iterators.add(result);
          return result === target ? proxy : key === "prepare" ? this.#guard(result) : result;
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
      if (this.#state === "lent" && !this.database.inTransaction) this.#state = "ended";
    }
  }
}
