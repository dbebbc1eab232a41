import type { KnexLike } from "@strandwork/sql";
import type { Database } from "better-sqlite3";

/** Values of `pragma synchronous`. */
export const syncLevels = { normal: 1, full: 2 };

// Not by `database.pragma`, which throws while the application iterates over a query.
const read = (database: Database, pragma: string) => database.prepare(`pragma ${pragma}`).pluck().get();

/** What is known of each knex pool. One listener serves every client, since a pool warns when it has many. */
const pools = new WeakMap<object, Set<Application>>();

/** The application's own connections to the file, if the adapter was given its `database` or `knex`. */
export class Application {
  readonly #connections = new Set<Database>();
  /** Those whose `synchronous` could not be set yet. */
  readonly #unguarded = new Set<Database>();
  readonly #pool: KnexLike["client"];

  constructor(
    source: { database?: Database; knex?: KnexLike },
    private readonly options: { synchronous: "full" | "normal"; tablePrefix: string },
  ) {
    this.#pool = source.knex?.client.pool;
    if (source.database) this.#meet(source.database);
    if (this.#pool) this.#watch(this.#pool);
  }

  /** Whether it may be in a transaction. */
  get writing(): boolean {
    return this.#pool ? this.#pool.numUsed() > 0 : this.#open().some((database) => database.inTransaction);
  }

  /** The lowest `synchronous` among its connections to a file. */
  get synchronous(): number {
    return Math.min(
      ...this.#open().map((database) => (database.memory ? Infinity : Number(read(database, "synchronous")))),
    );
  }

  /**
   * better-sqlite3 drops a connection from FULL to NORMAL once the file is in WAL mode, unless `synchronous` was set
   * by name. So it is set by name, before the adapter changes the mode.
   */
  keepDurable(): void {
    for (const database of this.#unguarded) {
      // SQLite refuses the change inside a transaction.
      if (database.inTransaction) continue;
      try {
        if (database.open && !database.memory) database.exec(`pragma synchronous = ${this.#levelFor(database)}`);
        this.#unguarded.delete(database);
      } catch {
        // It is locked or in use, and the queue's next call tries again.
      }
    }
  }

  /**
   * While this process holds the write lock, a connection that waits for it blocks the very code that would release
   * it. So they are told not to wait, until the function that this gives is called.
   */
  stopWaiting(): () => void {
    const timeouts = this.#open().map((database) => [database, read(database, "busy_timeout")] as const);
    for (const [database] of timeouts) read(database, "busy_timeout = 0");
    return () => {
      for (const [database, timeout] of timeouts)
        if (database.open && !read(database, "busy_timeout")) read(database, `busy_timeout = ${timeout}`);
    };
  }

  close(): void {
    pools.get(this.#pool)?.delete(this);
  }

  /** On a file that the queue has used before, NORMAL may be the work of an earlier start, and not a choice. */
  #levelFor(database: Database): number {
    const level = Number(read(database, "synchronous"));
    const lowered =
      level === syncLevels.normal &&
      read(database, "journal_mode") === "wal" &&
      read(database, `table_info(${this.options.tablePrefix}jobs)`) !== undefined;
    return lowered ? syncLevels[this.options.synchronous] : level;
  }

  #open(): Database[] {
    for (const database of this.#connections) if (!database.open) this.#connections.delete(database);
    return [...this.#connections];
  }

  #meet(database: Database) {
    if (!this.#open().includes(database)) this.#unguarded.add(database);
    this.#connections.add(database);
    this.keepDurable();
  }

  #watch(pool: KnexLike["client"]) {
    const watchers = pools.get(pool) ?? new Set();
    if (!pools.has(pool)) {
      pools.set(pool, watchers);
      pool.on("acquireSuccess", (_: unknown, database: Database) => {
        for (const watcher of watchers) watcher.#meet(database);
      });
    }
    watchers.add(this);
    // Those that it has already opened.
    for (const { resource } of [...(pool.free ?? []), ...(pool.used ?? [])]) this.#meet(resource);
  }
}
