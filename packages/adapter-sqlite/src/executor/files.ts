import { StrandworkError, UnavailableError } from "@strandwork/core";
import { tables } from "../dialect/schema/tables.js";
import { atOnce, SqliteConnection, type SqliteDriver } from "./connection.js";
import { isBusy } from "./error-codes.js";
import { SharedFile } from "./shared-file.js";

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
  readonly #shared = new Map<string, SharedFile>();
  readonly #paths = new WeakMap<object, string>();
  #path: string | undefined;
  #leasesPath = "";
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
    return this.#path;
  }

  /** A connection to the file, if the adapter has had to open one. */
  get opened(): SqliteConnection | undefined {
    return this.#open.get("main") ?? this.#open.get("user");
  }

  get(role: Role): SqliteConnection {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    if (this.#memory) return this.#memory;
    // For leases too: a worker that cannot store outcomes must not keep its jobs.
    this.#shared.get(this.#path ?? "")?.check();
    if (role === "leases") this.#checkLeases();
    return this.#open.get(role) ?? this.#connect(role);
  }

  /** The file of any connection, the application's included. A database in memory has none. */
  of(connection: SqliteConnection): SharedFile | undefined {
    let path = this.#paths.get(connection.handle);
    if (path === undefined) {
      path = pathOf(connection);
      this.#paths.set(connection.handle, path);
    }
    if (path && !this.#shared.has(path)) this.#shared.set(path, SharedFile.at(path));
    return this.#shared.get(path);
  }

  /** Makes sure that code which still has this connection can write no more through it. */
  discard(role: Role): void {
    const connection = this.#open.get(role);
    if (connection) this.of(connection)?.close(connection, true);
  }

  close(): void {
    this.#closed = true;
    if (this.#memory) this.driver.release(this.#memory.handle, false);
    for (const connection of this.#open.values()) this.of(connection)?.close(connection, false);
    for (const file of this.#shared.values()) file.leave();
    this.#shared.clear();
    this.#memory = undefined;
  }

  /** Workers write their leases again, so this file can be made anew. */
  #checkLeases() {
    const leases = this.#shared.get(this.#leasesPath);
    try {
      leases?.check();
    } catch (error) {
      if (!leases?.replaced) throw error;
      leases.leave();
      this.#shared.delete(this.#leasesPath);
    }
  }

  #connect(role: Role): SqliteConnection {
    const { driver } = this;
    const main = role === "leases" ? this.get("main") : undefined;
    if (this.#memory) return this.#memory;
    const filename = main && leasesBeside(main);
    let connection: SqliteConnection | undefined;
    try {
      connection = acquire(driver, filename);
      this.of(connection)?.check();
      if (pathOf(connection)) this.#setUp(connection, role);
    } catch (cause) {
      if (connection) driver.release(connection.handle, true);
      if (isBusy(driver, cause) || cause instanceof StrandworkError) throw cause;
      const path = filename ?? driver.database;
      const what = typeof path === "string" ? JSON.stringify(path) : "the database";
      throw new UnavailableError(`Could not open ${what}: ${(cause as Error).message}`, { cause });
    }
    const file = this.of(connection);
    if (!file) this.#memory = connection;
    else {
      if (role === "leases") this.#leasesPath = pathOf(connection);
      else this.#path = pathOf(connection);
      this.#open.set(role, connection);
      file.add(connection, driver, () => this.#open.delete(role));
    }
    return connection;
  }

  #setUp(connection: SqliteConnection, role: Role): void {
    connection.query("pragma busy_timeout = 0");
    connection.query("pragma journal_mode = wal");
    connection.query(`pragma synchronous = ${role === "leases" ? "normal" : this.options.synchronous}`);
    if (role === "leases")
      for (const statement of tables(this.options.tablePrefix).workers) connection.query(statement);
    // A file that has only just been put in WAL mode has no log until it is read.
    connection.query("pragma schema_version");
  }
}
