import { ValidationError } from "@strandwork/core";
import type { Awaitable } from "@strandwork/core/internal";
import type { AdoptedTransaction, Connection, Driver, QueryResult, Value } from "@strandwork/sql";

export type SqliteDriver = Driver & Required<Pick<Driver, "inTransaction">>;

export function checkDriver(driver: Driver): SqliteDriver {
  if (typeof driver.inTransaction === "function") return driver as SqliteDriver;
  throw new ValidationError("driver.inTransaction", "expected a function, which a driver for SQLite must have");
}

/** A transaction that waited for a promise would hold the only write lock while other code runs. */
export function atOnce<T>(answer: Awaitable<T>, driver: Driver, member: string): T {
  if (typeof (answer as Partial<Promise<T>>).then !== "function") return answer as T;
  Promise.resolve(answer).catch(() => {});
  throw new ValidationError(
    `driver.${member}`,
    `${driver.name ?? "this driver"} gave a promise, and a driver for SQLite must be synchronous`,
  );
}

/** One of a driver's connections. */
export class SqliteConnection implements Connection {
  constructor(
    private readonly driver: SqliteDriver,
    /** The library's own object. */
    readonly handle: object,
    /** Set if it is a caller's. */
    private readonly adopted?: AdoptedTransaction,
  ) {}

  get inTransaction(): boolean {
    return this.driver.inTransaction(this.handle);
  }

  query(text: string, values: readonly Value[] = []): QueryResult {
    const { driver, adopted } = this;
    const list = values as Value[];
    return atOnce(adopted ? adopted.query(text, list) : driver.query(this.handle, text, list), driver, "query");
  }

  rollBack(): void {
    if (this.inTransaction) this.query("rollback");
  }
}
