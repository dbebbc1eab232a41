import { StrandworkError, UnavailableError } from "@strandwork/core";
import { tables } from "../dialect/schema/tables.js";
import { atOnce, SqliteConnection, type SqliteDriver } from "./connection.js";
import { isBusy } from "./error-codes.js";

type Role = "main" | "user" | "leases";

/** The path that SQLite resolved, which is empty for a database in memory. */
export const pathOf = (connection: SqliteConnection) => String(connection.query("pragma database_list").rows[0]?.file);

/**
 * Leases have a file, and so a write lock, of their own: an application's long transaction must not cost one.
 * It is named after the resolved path, so that a symbolic link leads to the same one.
 */
export const leasesBeside = (main: SqliteConnection) => `${pathOf(main)}-leases`;

export const acquire = (driver: SqliteDriver, filename?: string) =>
  new SqliteConnection(driver, atOnce(driver.acquire({ dedicated: true, filename }), driver, "acquire"));

/**
 * The adapter's own connections, opened on first use. They are apart from the application's, so that a worker never
 * writes inside its transaction, and have no busy timeout, which would block the event loop.
 */
export class Files {
  readonly #open = new Map<Role, SqliteConnection>();
  /** A database in memory can have no second connection, so this one has every role. */
  #memory: SqliteConnection | undefined;
  #path: string | undefined;
  #closed = false;

  constructor(
    private readonly driver: SqliteDriver,
    private readonly options: { tablePrefix: string; synchronous: "full" | "normal" },
  ) {}

  /** Known once there is a connection. */
  get inMemory(): boolean {
    return this.#memory !== undefined;
  }

  /** Known once there is a connection to a file. */
  get path(): string | undefined {
    this.#path ??= this.opened && pathOf(this.opened);
    return this.#path;
  }

  /** A connection to the file, if the adapter has had to open one. */
  get opened(): SqliteConnection | undefined {
    return this.#open.get("main") ?? this.#open.get("user");
  }

  get(role: Role): SqliteConnection {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    return this.#memory ?? this.#open.get(role) ?? this.#connect(role);
  }

  /** Makes sure that code which still has this connection can write no more through it. */
  discard(role: Role): void {
    const connection = this.#open.get(role);
    this.#open.delete(role);
    if (connection) this.driver.release(connection.handle, true);
  }

  close(): void {
    this.#closed = true;
    for (const { handle } of this.#memory ? [this.#memory] : this.#open.values()) this.driver.release(handle, false);
    this.#open.clear();
    this.#memory = undefined;
  }

  #connect(role: Role): SqliteConnection {
    const { driver } = this;
    const main = role === "leases" ? this.get("main") : undefined;
    if (this.#memory) return this.#memory;
    const filename = main && leasesBeside(main);
    let connection: SqliteConnection | undefined;
    try {
      connection = acquire(driver, filename);
      if (pathOf(connection)) this.#open.set(role, this.#setUp(connection, role));
      else this.#memory = connection;
      return connection;
    } catch (cause) {
      if (connection) driver.release(connection.handle, true);
      if (isBusy(driver, cause) || cause instanceof StrandworkError) throw cause;
      const path = filename ?? driver.database;
      const what = typeof path === "string" ? JSON.stringify(path) : "the database";
      throw new UnavailableError(`Could not open ${what}: ${(cause as Error).message}`, { cause });
    }
  }

  #setUp(connection: SqliteConnection, role: Role): SqliteConnection {
    connection.query("pragma busy_timeout = 0");
    connection.query("pragma journal_mode = wal");
    connection.query(`pragma synchronous = ${role === "leases" ? "normal" : this.options.synchronous}`);
    if (role === "leases")
      for (const statement of tables(this.options.tablePrefix).workers) connection.query(statement);
    return connection;
  }
}
