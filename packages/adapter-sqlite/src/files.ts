import { StrandworkError, UnavailableError } from "@strandwork/core";
import type Sqlite from "better-sqlite3";
import { SqliteConnection } from "./connection.js";
import { workersTable } from "./dialect/migrations/format-1.js";

export const isBusy = (error: unknown) =>
  /^SQLITE_(BUSY|PROTOCOL)/.test(String((error as { code?: string } | null)?.code));

export interface FileOptions {
  open(path: string): Sqlite.Database;
  /** The file, or a database in memory, to which there can be no second connection. */
  target: string | Sqlite.Database;
  /** Whether closing should close a database in memory. */
  owned: boolean;
  synchronous: "full" | "normal";
}

type Role = "main" | "user" | "leases";

/**
 * The adapter's own connections, opened on first use. They are apart from the application's, so that a worker never
 * writes inside its transaction, and have no busy timeout, which would block the event loop.
 */
export class Files {
  readonly #open = new Map<Role, SqliteConnection>();
  #closed = false;

  constructor(
    private readonly tablePrefix: string,
    private readonly options: FileOptions,
  ) {}

  get(role: Role): SqliteConnection {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    const { target } = this.options;
    if (typeof target !== "string") return SqliteConnection.of(target);
    const connection = this.#open.get(role) ?? this.#connect(role, target);
    this.#open.set(role, connection);
    return connection;
  }

  /** Makes sure that code which still has this connection can write no more through it. */
  discard(role: Role): void {
    this.#open.get(role)?.database.close();
    this.#open.delete(role);
  }

  close(): void {
    const { target, owned } = this.options;
    this.#closed = true;
    for (const role of [...this.#open.keys()]) this.discard(role);
    if (owned && typeof target !== "string") target.close();
  }

  #connect(role: Role, filename: string): SqliteConnection {
    // Leases have a file, and so a write lock, of their own: an application's long transaction must not cost one.
    // It is named after the path that SQLite resolved, so that a symbolic link leads to the same one.
    const path =
      role === "leases" ? `${this.get("main").query("pragma database_list").rows[0]?.file}-leases` : filename;
    let database: Sqlite.Database | undefined;
    try {
      database = this.options.open(path);
      database.pragma("journal_mode = wal");
      database.pragma(`synchronous = ${role === "leases" ? "normal" : this.options.synchronous}`);
      if (role === "leases") database.exec(workersTable(this.tablePrefix));
      return SqliteConnection.of(database);
    } catch (cause) {
      database?.close();
      if (isBusy(cause)) throw cause;
      const [reason] = (cause as Error).message.split(" Tried:\n");
      throw new UnavailableError(`Could not open ${JSON.stringify(path)}: ${reason}`, { cause });
    }
  }
}
