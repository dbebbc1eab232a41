import { setTimeout as sleep } from "node:timers/promises";
import { StrandworkError, UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import { type Awaitable, drive, type Hint } from "@strandwork/core/internal";
import type { Dialect } from "../../dialect/dialect.js";
import type { HintListener, Purpose, ServerRules, TransactionStatements } from "../../dialect/server-rules.js";
import type { Driver } from "../../driver.js";
import { type Script, Session } from "../../statements/session.js";
import type { Executor } from "../executor.js";
import { type Mode, modes } from "../modes.js";
import { Semaphore } from "../semaphore.js";
import { CallerTransactions } from "./caller-transactions.js";
import { type Borrowed, Connections } from "./connections.js";
import { DedicatedConnection } from "./dedicated-connection.js";
import { type Ending, HandlerTransaction } from "./handler-transaction.js";
import { KeyWaits } from "./key-waits.js";
import { PooledConnections } from "./pooled-connections.js";
import { answered, SilenceError } from "./time-limits.js";

const longestLockWait = 30_000;

/** The connection failed at a point where the script can safely be run again. */
class Interrupted extends UnavailableError {}

/** Transactions, retries and time limits for a database that is reached over a network. */
export class PooledExecutor implements Executor {
  readonly store: unknown;
  readonly #connections: Connections;
  readonly #listener: HintListener | undefined;
  readonly #size: number;
  readonly #leases: DedicatedConnection | undefined;
  readonly #fresh: DedicatedConnection | undefined;
  /** Those that can wait for the application may take only part of the pool, so that workers always get a turn. */
  readonly #guarded: KeyWaits;
  readonly #users: Semaphore;
  readonly #callers: CallerTransactions;
  readonly #pool: PooledConnections;
  #lease = 30_000;
  #closed = false;

  constructor(
    readonly dialect: Dialect,
    private readonly rules: ServerRules,
    private readonly driver: Driver,
    listenerOn?: (connections: Connections) => HintListener,
  ) {
    const { database = driver, size = 10 } = driver;
    const connections = new Connections(driver, dialect, rules);
    this.store = typeof database === "string" ? `${database} ${dialect.table("jobs").text}` : database;
    this.#size = size;
    this.#connections = connections;
    this.#pool = new PooledConnections(connections, size);
    this.#listener = listenerOn?.(connections);
    this.#leases = driver.embedded ? undefined : new DedicatedConnection(connections);
    this.#fresh = driver.embedded ? undefined : new DedicatedConnection(connections);
    this.#callers = new CallerTransactions(dialect, rules, connections, (script, mode = "read") =>
      this.#persist(() => this.#attempt(mode, script, this.#fresh)),
    );
    this.#guarded = new KeyWaits(
      Math.max(1, Math.floor(size * 0.3)),
      (error) => connections.classify(error) === "locked",
    );
    this.#users = new Semaphore(Math.max(1, Math.floor(size * 0.5)));
  }

  get hearsCommits(): boolean {
    return this.#listener?.works === true;
  }

  get probeInterval(): number | undefined {
    return this.rules.probeInterval;
  }

  listen(listener: (hint: Hint) => void): () => void {
    return this.#listener?.works ? this.#listener.subscribe(listener) : () => {};
  }

  noteLease(lease: number) {
    this.#lease = Math.min(this.#lease, lease);
  }

  run<T>(mode: Mode, script: Script<T>): Promise<T> {
    if (mode === "impatient")
      return this.#persist(
        () => this.#attempt(mode, script),
        (contended) => !contended,
      );
    if (mode === "guarded")
      return this.#persist(this.#guarded.inTurn((patient) => this.#attempt(patient ? mode : "impatient", script)));
    return this.#persist(() => this.#attempt(mode, script, mode === "heartbeat" ? this.#leases : undefined));
  }

  join<T>(tx: unknown, script: Script<T>, several: boolean): Promise<T> {
    return this.#callers.join(tx, script, several);
  }

  async ownStoreName(): Promise<string | undefined> {
    // The caller's transaction may have the only connection that there is.
    if (this.#connections.driver.embedded) return undefined;
    const once = new DedicatedConnection(this.#connections);
    return this.#persist(() => this.#attempt("read", this.dialect.storeName, once)).finally(() => once.close());
  }

  transact<T>(
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    lease: number,
  ): Promise<boolean> {
    return this.#users.with(async () => {
      const around = this.rules.handlerStatements(lease);
      const transaction = new HandlerTransaction(this.#connections, around, this.#callers, Math.max(5000, lease));
      const attempt = () =>
        this.#onConnection("transaction", undefined, around, (db, connection) =>
          transaction.run(db, connection, work, finish),
        );
      // Only a connection that was dead on arrival is worth another: the user's work must not run twice.
      const ending = await this.#persist(attempt, () => !transaction.began);
      // If this fails, the server still ends the transaction once its statement is over.
      if (ending === "destroy" && this.#fresh) this.#attempt("leases", around.terminate, this.#fresh).catch(() => {});
      if (transaction.failure) throw transaction.failure.error;
      return ending === "commit";
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    this.#listener?.close();
    await Promise.all([this.#leases?.close(), this.#fresh?.close(), this.driver.close?.()]);
  }

  /** Tries again after whatever is known to have stored nothing and may well pass. */
  async #persist<T>(attempt: () => Promise<T>, mayRepeat = (_contended: boolean) => true): Promise<T> {
    const deadline = performance.now() + longestLockWait;
    for (let tries = 0; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        const trouble = this.#connections.classify(error);
        // After a restart, every connection in the pool may be dead.
        const stale = error instanceof Interrupted && !(error.cause instanceof SilenceError) && tries <= this.#size;
        const contended = (trouble === "conflict" || trouble === "locked") && performance.now() < deadline;
        if (!(stale || contended) || !mayRepeat(contended)) throw this.#connections.explain(error);
        if (contended) await sleep(Math.random() * Math.min(100, 2 ** tries));
      }
    }
  }

  async #attempt<T>(purpose: Purpose, script: Script<T>, dedicated?: DedicatedConnection): Promise<T> {
    const stall = purpose === "migration" ? 60_000 : Math.max(1000, Math.min(this.#lease, 10_000));
    let value: T | undefined;
    await this.#onConnection(purpose, dedicated, this.rules.transactionFor(purpose, stall), async (db) => {
      db.impatient = purpose === "impatient";
      db.triesLocksFirst = db.impatient && this.rules.insertsWait;
      value = await drive(script(db));
      return "commit";
    });
    return value as T;
  }

  /** Gives how the transaction did end. */
  async #onConnection(
    purpose: Purpose,
    dedicated: DedicatedConnection | undefined,
    around: TransactionStatements | undefined,
    body: (db: Session, connection: Borrowed) => Promise<Ending>,
  ): Promise<Ending> {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    const { rules } = this;
    const patience = modes[purpose].patience(this.#lease);
    const connection = await (dedicated
      ? dedicated.borrow(patience)
      : this.#pool.borrow(purpose === "statement" ? "write" : "other"));
    const query: Borrowed["query"] = (text, values) => answered(connection.query(text, values), patience);
    const succeed = async (statements: string[]) => {
      try {
        for (const statement of statements) await query(statement, []);
        return true;
      } catch {
        return false;
      }
    };
    // A strand's every hand-over waits for admission, so its first statement takes `begin` along if it has no values.
    let unsent = rules.chains && purpose === "admission" ? `${around?.begin.join("; ")}; ` : "";
    const db = new Session(this.dialect, {
      query(text, values) {
        const before = unsent;
        unsent = "";
        return before && values.length
          ? query(before, []).then(() => query(text, values))
          : query(before + text, values);
      },
    });
    let inDoubt = false;
    let broken = false;
    try {
      for (const statement of unsent ? [] : (around?.begin ?? [])) await query(statement, []);
      inDoubt = purpose === "statement";
      const ending = await body(db, connection);
      inDoubt ||= ending === "commit" && purpose !== "lookup";
      if (ending !== "commit") broken = ending === "destroy" || !(await succeed([rules.rollback]));
      else if (around) await query(around.commit(db), []);
      return broken ? "destroy" : ending;
    } catch (cause) {
      if (cause instanceof SilenceError) this.#pool.noteSilence(patience);
      broken = cause instanceof SilenceError || this.#connections.classify(cause) === "connection";
      if (broken && inDoubt) throw new UnknownOutcomeError({ cause });
      if (broken)
        throw new Interrupted(`The connection to the database was lost: ${(cause as Error).message}`, { cause });
      // A server that has become a replica stays one, so the next connection may find the new primary.
      broken =
        this.#connections.classify(cause) === "unavailable" ||
        (around !== undefined && !(await succeed([rules.rollback])));
      throw cause;
    } finally {
      if (!broken) this.#pool.noteAnswer(connection);
      if (broken || !around?.restore.length) connection.release(broken);
      else void succeed(around.restore).then((restored) => connection.release(!restored));
    }
  }
}
