import type { KnexLike } from "@strandwork/sql";
import { type Application, syncLevels } from "../executor/application.js";
import { type Handle, type Library, pragma } from "./library.js";

/** What is known of each knex pool. One listener serves every client, since a pool warns when it has many. */
const pools = new WeakMap<object, Set<ApplicationConnections>>();

/** The application's own connections to the file, if the adapter was given its `database` or `knex`. */
export class ApplicationConnections implements Application {
  readonly #connections = new Set<Handle>();
  /** Those whose `synchronous` could not be set yet. */
  readonly #unguarded = new Set<Handle>();
  readonly #pool: KnexLike["client"];

  constructor(
    private readonly library: Library,
    private readonly options: {
      database?: Handle;
      knex?: KnexLike;
      synchronous: "full" | "normal";
      tablePrefix: string;
    },
  ) {
    this.#pool = options.knex?.client.pool;
    if (options.database) this.#meet(options.database);
    if (this.#pool) this.#watch(this.#pool);
  }

  get writing(): boolean {
    return this.#pool
      ? this.#pool.numUsed() > 0
      : this.#open().some((database) => this.library.inTransaction(database));
  }

  get synchronous(): number {
    return Math.min(
      ...this.#open().map((database) =>
        this.library.isMemory(database) ? Infinity : Number(this.#pragma(database, "synchronous")),
      ),
    );
  }

  /**
   * better-sqlite3 drops a connection from FULL to NORMAL once the file is in WAL mode, unless `synchronous` was set
   * by name. So it is set by name, before the adapter changes the mode.
   */
  keepDurable(): void {
    for (const database of this.#unguarded) {
      // SQLite refuses the change inside a transaction.
      if (this.library.inTransaction(database)) continue;
      try {
        if (this.library.isOpen(database) && !this.library.isMemory(database))
          this.#pragma(database, `synchronous = ${this.#levelFor(database)}`);
        this.#unguarded.delete(database);
      } catch {
        // It is locked or in use, and the queue's next call tries again.
      }
    }
  }

  stopWaiting(): () => void {
    const timeouts = this.#open().map((database) => [database, this.#pragma(database, "busy_timeout")] as const);
    for (const [database] of timeouts) this.#pragma(database, "busy_timeout = 0");
    return () => {
      for (const [database, timeout] of timeouts)
        if (this.library.isOpen(database) && !this.#pragma(database, "busy_timeout"))
          this.#pragma(database, `busy_timeout = ${timeout}`);
    };
  }

  close(): void {
    pools.get(this.#pool)?.delete(this);
  }

  /** On a file that the queue has used before, NORMAL may be the work of an earlier start, and not a choice. */
  #levelFor(database: Handle): number {
    const level = Number(this.#pragma(database, "synchronous"));
    const lowered =
      level === syncLevels.normal &&
      this.#pragma(database, "journal_mode") === "wal" &&
      this.#pragma(database, `table_info(${this.options.tablePrefix}migrations)`) !== undefined;
    return lowered ? syncLevels[this.options.synchronous] : level;
  }

  #pragma(database: Handle, text: string) {
    return pragma(this.library, database, text);
  }

  #open(): Handle[] {
    for (const database of this.#connections) if (!this.library.isOpen(database)) this.#connections.delete(database);
    return [...this.#connections];
  }

  #meet(database: Handle) {
    if (!this.#open().includes(database)) this.#unguarded.add(database);
    this.#connections.add(database);
    this.keepDurable();
  }

  #watch(pool: KnexLike["client"]) {
    const watchers = pools.get(pool) ?? new Set();
    if (!pools.has(pool)) {
      pools.set(pool, watchers);
      pool.on("acquireSuccess", (_: unknown, database: Handle) => {
        for (const watcher of watchers) watcher.#meet(database);
      });
    }
    watchers.add(this);
    // Those that it has already opened.
    for (const { resource } of [...(pool.free ?? []), ...(pool.used ?? [])]) this.#meet(resource);
  }
}
