import { committedInside, emptyText, endedInside, isControl, NestedTransactions } from "@strandwork/sql";
import type { SqliteConnection } from "./connection.js";

/** The methods with which a statement is run. */
const runs: unknown[] = ["run", "get", "all", "iterate"];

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
 * A transaction that is begun on it becomes a savepoint.
 */
export class Loan {
  readonly handle: object;
  #state: "idle" | "lent" | "ended" | "revoked" = "idle";
  #nested = new NestedTransactions();
  #committed = false;
  readonly #iterators = new Set<Iterator<unknown>>();

  constructor(readonly connection: SqliteConnection) {
    this.handle = this.#guard(connection.handle);
  }

  /** The connection has begun a transaction. */
  lend(): void {
    this.#state = "lent";
    this.#nested = new NestedTransactions();
    this.#committed = false;
  }

  /** Why the transaction must not be committed, though it is still open. */
  get problem(): Error | undefined {
    return this.#nested.problem;
  }

  /** How to read the news that the transaction is over. Only a statement can have begun another in its place. */
  get mayHaveCommitted(): boolean {
    return this.#committed || this.connection.inTransaction;
  }

  /** The error for a transaction that is over. */
  ending(): Error {
    return this.mayHaveCommitted ? committedInside() : endedInside();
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

  /** `control` is the text of a statement that begins or ends a transaction. */
  #guard<T extends object>(target: T, control?: string): T {
    const proxy: T = new Proxy(target, {
      get: (_, key) => {
        const value = this.#state === "revoked" ? asIfClosed(target, key) : Reflect.get(target, key);
        if (typeof value !== "function" || key === "constructor") return value;
        return (...args: unknown[]) => {
          const result = this.#call(() =>
            control && runs.includes(key) ? this.#runControl(control, key) : value.apply(target, this.#nest(key, args)),
          );
          if (typeof result?.next === "function") this.#iterators.add(result);
          if (result === target) return proxy;
          if (!isStatement(result)) return result;
          const [text] = args;
          return this.#guard(result, typeof text === "string" && isControl(text) ? text : undefined);
        };
      },
    });
    return proxy;
  }

  #nest(method: string | symbol, args: unknown[]): unknown[] {
    const [text] = args;
    return method === "exec" && typeof text === "string" ? [this.#rewrite(text)] : args;
  }

  /** It is prepared anew, since what it stands for depends on when it runs. */
  #runControl(control: string, method: string | symbol) {
    const text = this.#rewrite(control);
    const database = this.connection.handle as { prepare(text: string): object };
    const statement = database.prepare(text === emptyText ? "savepoint strandwork_nothing" : text);
    return Reflect.apply(Reflect.get(statement, method), statement, []);
  }

  #rewrite(text: string): string {
    return this.#state === "lent" ? this.#nested.rewrite(text).text : text;
  }

  #call<T>(method: () => T): T {
    if (this.#state === "revoked") throw new TypeError("The database connection is not open");
    if (this.#state === "ended") throw this.ending();
    let failed = true;
    try {
      const result = method();
      failed = false;
      return result;
    } finally {
      if (this.#state === "lent" && !this.connection.inTransaction) {
        this.#state = "ended";
        // SQLite rolls back by itself only with an error.
        this.#committed = !failed || this.#nested.sawEnding;
      }
    }
  }
}
