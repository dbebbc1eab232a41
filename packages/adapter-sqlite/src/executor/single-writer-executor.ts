import { existsSync, realpathSync } from "node:fs";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { ConflictError, UnavailableError, ValidationError } from "@strandwork/core";
import { type Awaitable, drive, type Flow } from "@strandwork/core/internal";
import {
  asQueryTransaction,
  type Connection,
  checkKnex,
  connectionOfKnex,
  type Dialect,
  type Executor,
  identityOf,
  isKnex,
  isOrmTransaction,
  type Mode,
  modes,
  notATransaction,
  onlyReads,
  raw,
  type Script,
  Semaphore,
  Session,
  schemaError,
  sql,
} from "@strandwork/sql";
import type { Application } from "./application.js";
import { SqliteConnection, type SqliteDriver } from "./connection.js";
import { codeNameOf, isBusy } from "./error-codes.js";
import { Files } from "./files.js";
import { refuseOtherCopy } from "./other-copy.js";
import { StatisticsGuard } from "./statistics.js";
import { UserTransactions } from "./user-transaction.js";
import { watchWrites } from "./watch-writes.js";
import { wrappedConnection } from "./wrapped-connection.js";

type Commits = (typeof modes)[Mode]["commits"];

const busy = () => Object.assign(new Error("The database is in a transaction"), { code: "SQLITE_BUSY" });

/** How many milliseconds an enqueue waits for a transaction of this same process, which may be waiting for it. */
const ownTransactionWait = 5000;

/** Runs each script from `begin immediate` to `commit` without once giving way, and waits for the lock between tries. */
export class SingleWriterExecutor implements Executor {
  readonly store: unknown;
  readonly singleWriter = true;
  readonly #files: Files;
  readonly #library: string;
  readonly #users = new Semaphore(1);
  readonly #joined = new WeakMap<object, Semaphore>();
  readonly #userTransactions: UserTransactions;
  readonly #statistics: StatisticsGuard;
  #lastYield = 0;
  #turn: Promise<void> | undefined;
  /** The pause that this process's workers are all taking, having found the write lock held. */
  #pause: Promise<void> | undefined;

  constructor(
    readonly dialect: Dialect,
    private readonly driver: SqliteDriver,
    private readonly application: Application,
    /** `busyTimeout` is how long an enqueue waits for the write lock. */
    private readonly options: { tablePrefix: string; synchronous: "full" | "normal"; busyTimeout: number },
  ) {
    const { database = driver, name = "your driver" } = driver;
    this.store = typeof database === "string" ? `${database} ${options.tablePrefix}` : database;
    this.#library = name;
    this.#files = new Files(driver, options);
    this.#statistics = new StatisticsGuard(options.tablePrefix);
    this.#userTransactions = new UserTransactions(dialect, this.#files, application);
  }

  /** Whether a transaction of this same process may be what holds the write lock. */
  get #heldHere() {
    return this.#userTransactions.writing || this.application.writing;
  }

  /** No other process can reach a database in memory. */
  get probeInterval() {
    return this.#files.inMemory ? undefined : 4;
  }

  watchWrites(onWrite: () => void) {
    const { path } = this.#files;
    return path ? watchWrites(path, onWrite) : undefined;
  }

  noteLease() {}

  run<T>(mode: Mode, script: Script<T>, producing = false): Promise<T> {
    const role = modes[mode].leases ? "leases" : "main";
    const { commits } = modes[mode];
    return this.#whenFree(
      () => this.#runNow(this.#files.get(role), commits, script),
      producing ? "enqueue" : commits === "together" ? "worker" : "urgent",
    );
  }

  join<T>(tx: unknown, script: Script<T>): Awaitable<T> {
    const adopted = this.#adopt(tx);
    if (adopted) {
      if (!adopted.inTransaction)
        throw notATransaction(
          "this database is in no transaction (a synchronous one cannot wait for an asynchronous schema)",
        );
      return this.#inCallers(adopted, script);
    }
    if (isKnex(tx)) {
      checkKnex(tx, "tx", this.#library);
      return connectionOfKnex<object>(tx).then((database) => this.join(database, script));
    }
    const caller = asQueryTransaction(tx, this.#library, this.dialect.name);
    const turns = this.#joined.get(identityOf(caller)) ?? new Semaphore(1);
    this.#joined.set(identityOf(caller), turns);
    return turns.with(async () => {
      const { opened } = this.#files;
      if (opened && isOrmTransaction(caller)) await refuseOtherCopy(caller, opened);
      if (opened) this.#files.of(opened)?.check();
      return this.#inCallers(wrappedConnection(caller), script);
    });
  }

  ownStoreName(): Awaitable<string> {
    const { database } = this.driver;
    // By its path, since opening the file beside another copy of SQLite is not safe.
    if (typeof database === "string" && existsSync(database)) return realpathSync(database);
    return drive(this.dialect.storeName(new Session(this.dialect, this.#files.get("main"))));
  }

  runSync<T>(tx: unknown, script: Script<T>): T {
    const adopted = this.#adopt(tx);
    if (tx !== undefined && !adopted) throw new ValidationError("tx", `enqueueSync needs a ${this.#library} database`);
    if (adopted?.inTransaction) return this.#inCallers(adopted, script) as T;
    if (!tx && this.#heldHere) {
      throw new ValidationError(
        "tx",
        "enqueueSync was called while a transaction is open; pass that database as { tx }",
      );
    }
    this.application.keepDurable();
    const connection = adopted ?? this.#files.get("main");
    // The caller has asked for a call that blocks.
    if (!tx) connection.query(`pragma busy_timeout = ${Math.min(this.options.busyTimeout, ownTransactionWait)}`);
    try {
      return this.#runNow(connection, "together", script, adopted !== undefined);
    } catch (error) {
      throw this.#explain(error);
    } finally {
      if (!tx) connection.query("pragma busy_timeout = 0");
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
        const connection = this.#files.get("user");
        this.#begin(connection);
        return [this.#userTransactions.run(connection, work, finish, lease / 3)];
      }, "urgent");
      return outcome as Promise<boolean>;
    });
  }

  async close(): Promise<void> {
    this.application.close();
    this.#files.close();
    await this.driver.close?.();
  }

  #adopt(tx: unknown): SqliteConnection | undefined {
    const adopted = Object(tx) === tx ? this.driver.adopt(tx as object) : undefined;
    return adopted && new SqliteConnection(this.driver, adopted.identity ?? (tx as object), adopted);
  }

  #begin(connection: SqliteConnection) {
    // A database in memory has only the one connection, which the application shares.
    if (connection.inTransaction) throw busy();
    connection.query("begin immediate");
    try {
      this.#statistics.clear(connection);
    } catch (error) {
      connection.rollBack();
      throw error;
    }
  }

  #runNow<T>(connection: SqliteConnection, commits: Commits, script: Script<T>, callers = false): T {
    const inTransaction = commits === "together";
    if (inTransaction) this.#begin(connection);
    else if (connection.inTransaction) throw busy();
    try {
      if (callers) this.#files.of(connection)?.checkOpen(connection);
      const step = script(new Session(this.dialect, connection)).next();
      if (!step.done) throw new TypeError("A transaction on SQLite cannot wait for a promise");
      if (inTransaction) connection.query("commit");
      if (commits !== "nothing") this.#files.of(connection)?.confirm();
      return step.value;
    } finally {
      connection.rollBack();
    }
  }

  #inCallers<T>(connection: Connection, script: Script<T>): Awaitable<T> {
    let wrote = false;
    const db = new Session(this.dialect, connection);
    const noting = new Session(this.dialect, {
      query(text, values) {
        wrote ||= !onlyReads(text);
        return connection.query(text, values);
      },
    });
    if (connection instanceof SqliteConnection) noting.connectionIdentity = connection.handle;
    const explain = (error: unknown) => this.#explain(error);
    const files = this.#files;
    function* atomically(): Flow<T> {
      yield* db.query(raw("savepoint strandwork_enqueue"));
      try {
        // A deferred transaction waits for the write lock only if it asks before its first read.
        yield* db.query(sql`delete from ${db.t.nudges} where 0`);
        if (connection instanceof SqliteConnection) files.of(connection)?.checkOpen(connection);
        const result = yield* script(noting);
        yield* db.query(raw("release strandwork_enqueue"));
        return result;
      } catch (error) {
        try {
          // Only if need be, since it also undoes whatever the application has sent meanwhile.
          if (wrote) yield* db.query(raw("rollback to strandwork_enqueue"));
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
        if (!isBusy(this.driver, cause)) throw this.#explain(cause);
        const now = performance.now();
        if (!this.#heldHere) ownSince = now;
        if (caller === "enqueue" && (now - began > this.options.busyTimeout || now - ownSince > ownTransactionWait)) {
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
    const code = codeNameOf(this.driver, cause);
    const { message = "" } = Object(cause) as { message?: string };
    if (isBusy(this.driver, cause)) {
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
