import { UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import { atOnce, SqliteConnection, type SqliteDriver } from "./connection.js";
import { type Condition, FileState } from "./file-state.js";

const causes = "Another SQLite library in this process has opened it, or other code has read or deleted its files";
const stranded = `${causes}. Close every connection that this process has to it, or restart the process`;

const problems: Record<Exclude<Condition, "sound">, string> = {
  shared:
    "is also open in this process with another copy of SQLite, and the two could undo each other's writes. " +
    "Use one library: give your connection to the adapter, as sqlite({ database })",
  unlocked: `is no longer locked by this process. ${stranded}`,
  detached: `has lost the -wal file that this process writes to. ${stranded}`,
  replaced: "was deleted or replaced while it was open. Restart the process",
};

const files = new Map<string, SharedFile>();

function beforeExit() {
  for (const file of files.values()) file.closeIfUnsound();
}

/**
 * A database's file, with the connections that this thread's adapters have to it.
 *
 * POSIX locks belong to a process, which loses them all when any of its code closes the file, as a second copy of
 * SQLite does. Whoever closes next believes that it is the last, and deletes the write-ahead log. SQLite notices none
 * of this, and goes on committing to the deleted log.
 */
export class SharedFile {
  readonly #connections = new Map<SqliteConnection, { driver: SqliteDriver; onClose(): void }>();
  #state: FileState | undefined;
  /** Whether `#state` is of connections that have been closed. */
  #outdated = true;
  #wroteDetached = false;
  #users = 0;
  /** Its log may now be taken for that of another database, so it is never opened again. */
  replaced = false;

  private constructor(private readonly path: string) {}

  /** Each call needs a `leave`. */
  static at(path: string): SharedFile {
    files.get(path)?.closeIfUnsound();
    if (!files.size) process.on("exit", beforeExit);
    const file = files.get(path) ?? new SharedFile(path);
    files.set(path, file);
    file.#users++;
    return file;
  }

  leave(): void {
    if (!--this.#users) this.#forget();
  }

  /** Before each use. If it closes the adapters' connections and does not throw, they may be opened again. */
  check(): void {
    if (this.#connections.size) {
      const condition = this.#state?.glance() ?? "sound";
      if (condition === "sound") return;
      if (condition === "shared") throw this.#refusal(condition);
      this.#abandon(condition);
    }
    if (this.replaced) throw this.#refusal("replaced");
    if (this.#state?.deletedIndexIsOpen) throw this.#refusal("detached");
  }

  /** For a connection that is in a transaction, and so cannot be opened again. */
  checkOpen(connection: SqliteConnection): void {
    if (!this.#outdated && this.#state?.glance() === "sound" && this.#state.attached) return;
    this.check();
    if (!connection.inTransaction)
      throw new UnavailableError(`${JSON.stringify(this.path)} had to be opened again in a transaction. ${causes}`);
    if (this.#connections.size || !usesIndex(connection)) return;
    const condition = this.#renew();
    if (condition !== "sound") throw this.#refusal(condition);
  }

  /** After each commit, before anyone is told of it. */
  confirm(): void {
    if (this.#state?.attached !== false) return;
    this.#wroteDetached = true;
    const cause = this.#refusal(this.#state.replaced ? "replaced" : "detached");
    throw Object.assign(new UnknownOutcomeError({ cause }), {
      message: `The write may or may not have been stored. ${cause.message}`,
    });
  }

  /** Takes a connection that is in WAL mode. `onClose` is called when it is closed, for whatever reason. */
  add(connection: SqliteConnection, driver: SqliteDriver, onClose: () => void): void {
    const first = !this.#connections.size;
    this.#connections.set(connection, { driver, onClose });
    const condition = first ? this.#renew() : "sound";
    if (condition === "sound") return;
    // To close it would drop the other copy's locks.
    if (condition !== "shared") this.#abandon(condition);
    throw this.#refusal(condition);
  }

  close(connection: SqliteConnection, broken: boolean): void {
    if (this.#connections.size === 1) this.closeIfUnsound();
    const own = this.#connections.get(connection);
    own?.driver.release(connection.handle, broken);
    own?.onClose();
    this.#connections.delete(connection);
  }

  closeIfUnsound(): void {
    const condition = this.#connections.size ? this.#state?.survey() : undefined;
    if (condition && condition !== "sound") this.#abandon(condition);
  }

  #renew(): Condition {
    this.#state = new FileState(this.path, this.#state);
    const condition = this.#state.survey();
    this.#outdated = false;
    this.#wroteDetached = false;
    return condition;
  }

  /**
   * The last connection to close copies its log into the database, and deletes whichever log is there by then, with
   * others' commits in it. A read-only connection does neither, so one is opened to be the last.
   */
  #abandon(condition: Condition) {
    const all = [...this.#connections];
    const [[first, { driver }]] = all as [(typeof all)[number]];
    const state = this.#state as FileState;
    // A log that was deleted by hand has commits that the database lacks.
    if (condition === "detached" && state.lacksLog && (state.locked || !this.#wroteDetached))
      attempt(() => first.query("pragma wal_checkpoint"));
    const request = { dedicated: true, filename: this.path, readOnly: true };
    const last =
      condition === "replaced" ? undefined : attempt(() => atOnce(driver.acquire(request), driver, "acquire"));
    if (last) attempt(() => new SqliteConnection(driver, last).query("pragma schema_version"));
    try {
      for (const [connection, own] of all) {
        own.driver.release(connection.handle, true);
        own.onClose();
        this.#connections.delete(connection);
      }
    } finally {
      if (last) driver.release(last, false);
    }
    this.#outdated = true;
    this.replaced = condition === "replaced";
    if (this.replaced) this.#forget();
  }

  #forget() {
    this.#state?.close();
    if (files.get(this.path) === this) files.delete(this.path);
    if (!files.size) process.off("exit", beforeExit);
  }

  #refusal(condition: Exclude<Condition, "sound">) {
    return new UnavailableError(`${JSON.stringify(this.path)} ${problems[condition]}`);
  }
}

const usesIndex = (connection: SqliteConnection) =>
  connection.query("pragma journal_mode").rows[0]?.journal_mode === "wal" &&
  connection.query("pragma main.locking_mode").rows[0]?.locking_mode === "normal";

/** The files are in disorder, so any step may fail, and the connections must be closed all the same. */
function attempt<T>(step: () => T): T | undefined {
  try {
    return step();
  } catch {
    return undefined;
  }
}
