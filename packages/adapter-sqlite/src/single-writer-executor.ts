import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { ConflictError, UnavailableError, ValidationError } from "@strandwork/core";
import { type Awaitable, drive, type Flow } from "@strandwork/core/backend";
import {
  asQueryTransaction,
  type Connection,
  checkKnex,
  connectionOfKnex,
  type Dialect,
  type Executor,
  isKnex,
  type Mode,
  modes,
  notATransaction,
  raw,
  resultOf,
  type Script,
  Semaphore,
  Session,
  schemaError,
  sql,
} from "@strandwork/sql";
import type { Database } from "better-sqlite3";
import type { Application } from "./application.js";
import { SqliteConnection } from "./connection.js";
import { type Files, isBusy } from "./files.js";
import { UserTransactions } from "./user-transaction.js";

const isDatabase = (tx: unknown): tx is Database =>
  typeof (tx as Database).prepare === "function" && "inTransaction" in (tx as object);
const busy = () => Object.assign(new Error("The database is in a transaction"), { code: "SQLITE_BUSY" });

/** How many milliseconds an enqueue waits for a transaction of this same process, which may be waiting for it. */
const ownTransactionWait = 5000;

/** Runs each script from `begin immediate` to `commit` without once giving way, and waits for the lock between tries. */
export class SingleWriterExecutor implements Executor {
  readonly #users = new Semaphore(1);
  readonly #joined = new WeakMap<object, Semaphore>();
  readonly #userTransactions: UserTransactions;
  #lastYield = 0;
  #turn: Promise<void> | undefined;
  /** The pause that this process's workers are all taking, having found the write lock held. */
  #pause: Promise<void> | undefined;

  constructor(
    readonly dialect: Dialect,
    readonly store: unknown,
    private readonly files: Files,
    private readonly application: Application,
    /** How long an enqueue waits for the write lock. */
    private readonly busyTimeout: number,
  ) {
    this.#userTransactions = new UserTransactions(dialect, files, application);
  }

  /** Whether a transaction of this same process may be what holds the write lock. */
  get #heldHere() {
    return this.#userTransactions.writing || this.application.writing;
  }

  noteLease() {}

  run<T>(mode: Mode, script: Script<T>, producing = false): Promise<T> {
    const role = modes[mode].leases ? "leases" : "main";
    const writes = modes[mode].commits === "together";
    return this.#whenFree(
      () => this.#runNow(this.files.get(role), writes, script),
      producing ? "enqueue" : writes ? "worker" : "urgent",
    );
  }

  join<T>(tx: unknown, script: Script<T>): Awaitable<T> {
    if (isDatabase(tx)) {
      if (!tx.inTransaction)
        throw notATransaction(
          "this database is in no transaction (a synchronous one cannot wait for an asynchronous schema)",
        );
      return this.#inCallers(SqliteConnection.of(tx), script);
    }
    if (isKnex(tx)) {
      checkKnex(tx, "tx", "better-sqlite3");
      return connectionOfKnex<Database>(tx).then((database) => this.join(database, script));
    }
    const caller = asQueryTransaction(tx, "better-sqlite3");
    const turns = this.#joined.get(caller) ?? new Semaphore(1);
    this.#joined.set(caller, turns);
    return turns.with(async () =>
      this.#inCallers({ query: (text, values) => resultOf(caller.query(text, [...values])) }, script),
    );
  }

  runSync<T>(tx: unknown, script: Script<T>): T {
    if (tx !== undefined && !isDatabase(tx))
      throw new ValidationError("tx", "enqueueSync needs a better-sqlite3 database");
    if (tx?.inTransaction) return this.join(tx, script) as T;
    if (!tx && this.#heldHere) {
      throw new ValidationError(
        "tx",
        "enqueueSync was called while a transaction is open; pass that database as { tx }",
      );
    }
    this.application.keepDurable();
    const connection = tx ? SqliteConnection.of(tx) : this.files.get("main");
    // The caller has asked for a call that blocks.
    if (!tx) connection.database.pragma(`busy_timeout = ${Math.min(this.busyTimeout, ownTransactionWait)}`);
    try {
      return this.#runNow(connection, true, script);
    } catch (error) {
      throw this.#explain(error);
    } finally {
      if (!tx) connection.database.pragma("busy_timeout = 0");
    }
  }

  transact<T>(
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    lease: number,
  ): Promise<boolean> {
    return this.#users.with(async () => {
      await nextTurn();
      // Boxed, so that an error of the user's is not taken for a busy database, and synchronous work commits at once.
      const [outcome] = await this.#whenFree(() => {
        const connection = this.files.get("user");
        this.#begin(connection);
        return [this.#userTransactions.run(connection, work, finish, lease / 3)];
      }, "urgent");
      return outcome as Promise<boolean>;
    });
  }

  async close(): Promise<void> {
    this.application.close();
    this.files.close();
  }

  #begin(connection: SqliteConnection) {
    // A database in memory has only the one connection, which the application shares.
    if (connection.database.inTransaction) throw busy();
    connection.query("begin immediate");
  }

  #runNow<T>(connection: SqliteConnection, inTransaction: boolean, script: Script<T>): T {
    if (inTransaction) this.#begin(connection);
    else if (connection.database.inTransaction) throw busy();
    try {
      const step = script(new Session(this.dialect, connection)).next();
      if (!step.done) throw new TypeError("A transaction on SQLite cannot wait for a promise");
      if (inTransaction) connection.query("commit");
      return step.value;
    } finally {
      connection.rollBack();
    }
  }

  #inCallers<T>(connection: Connection, script: Script<T>): Awaitable<T> {
    const db = new Session(this.dialect, connection);
    const explain = (error: unknown) => this.#explain(error);
    function* atomically(): Flow<T> {
      yield* db.query(raw("savepoint strandwork_enqueue"));
      try {
        // A deferred transaction waits for the write lock only if it asks before its first read.
        yield* db.query(sql`delete from ${db.t.tickets} where 0`);
        const result = yield* script(db);
        yield* db.query(raw("release strandwork_enqueue"));
        return result;
      } catch (error) {
        try {
          yield* db.query(raw("rollback to strandwork_enqueue"));
          yield* db.query(raw("release strandwork_enqueue"));
        } catch {
          // A full disk can end the whole transaction, savepoint and all. The first error is the one that says so.
        }
        throw explain(error);
      }
    }
    return drive(atomically());
  }

  /** Only an `enqueue` gives up. A `worker`'s writes ask less often, since many processes asking slow the one that writes. */
  async #whenFree<T>(attempt: () => T, caller: "enqueue" | "worker" | "urgent"): Promise<T> {
    const began = performance.now();
    let ownSince = began;
    for (let tries = 1; ; tries++) {
      // A loop of awaited calls, or a crowd that waited for the lock, would otherwise never let a timer fire.
      while (performance.now() - this.#lastYield > 10) await this.#giveWay();
      try {
        this.application.keepDurable();
        return attempt();
      } catch (cause) {
        if (!isBusy(cause)) throw this.#explain(cause);
        const now = performance.now();
        if (!this.#heldHere) ownSince = now;
        if (caller === "enqueue" && (now - began > this.busyTimeout || now - ownSince > ownTransactionWait)) {
          const advice = "If this call was made inside a transaction, pass that as { tx }.";
          throw new ConflictError(
            `Another transaction held SQLite's write lock for ${Math.round(now - began)} ms. ${advice}`,
            { cause },
          );
        }
      }
      if (caller !== "worker") await sleep(1 + Math.random() * Math.min(tries, 10));
      else {
        this.#pause ??= sleep(1 + Math.random() * Math.min(tries ** 2, 50)).then(() => {
          this.#pause = undefined;
        });
        // Another of this process's writes may wake first, and find the lock still held.
        while (this.#pause) await this.#pause;
      }
    }
  }

  #giveWay(): Promise<void> {
    this.#turn ??= nextTurn().then(() => {
      this.#turn = undefined;
      this.#lastYield = performance.now();
    });
    return this.#turn;
  }

  #explain(cause: unknown): unknown {
    const { code = "", message = "" } = Object(cause) as { code?: string; message?: string };
    if (isBusy(cause)) {
      return new ConflictError(
        "Another connection is writing, or has written since this transaction read. Run it again, begun as immediate.",
        { cause },
      );
    }
    if (code === "SQLITE_ERROR" && message.startsWith("no such table")) return schemaError(this.dialect, 0, { cause });
    return /^SQLITE_(FULL|IOERR|READONLY)/.test(code)
      ? new UnavailableError(`The database is unavailable: ${message}`, { cause })
      : cause;
  }
}
