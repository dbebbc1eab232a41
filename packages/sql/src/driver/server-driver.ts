import { setTimeout as sleep } from "node:timers/promises";
import { StrandworkError, UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import { type Awaitable, drive } from "@strandwork/core/backend";
import type { Dialect } from "../dialect.js";
import { type Script, Session } from "../session.js";
import type { Driver, Mode } from "./driver.js";
import { type Bracket, type Ending, type Engine, explain, type Purpose } from "./engine.js";
import { HandlerTransaction } from "./handler-transaction.js";
import { Joiner } from "./joiner.js";
import { KeyWaits } from "./key-waits.js";
import { answered, borrow, type Link, type LinkSource, SideLine, SilenceError, type Socket } from "./link.js";
import { Semaphore } from "./semaphore.js";

const longestLockWait = 30_000;

/** The connection failed at a point where the script can safely be run again. */
class Interrupted extends UnavailableError {}

/** Transactions, retries and time limits for a database that is reached over a network. */
export class ServerDriver implements Driver {
  readonly #leases: SideLine;
  readonly #fresh: SideLine;
  /** Those that can wait for the application may take only part of the pool, so that workers always get a turn. */
  readonly #guarded: KeyWaits;
  readonly #users: Semaphore;
  readonly #joiner: Joiner;
  /** When each pooled connection last answered, and when one was last found to be silent. */
  readonly #answeredAt = new WeakMap<Socket, number>();
  #silentSince = 0;
  #lease = 30_000;
  #closed = false;

  constructor(
    readonly dialect: Dialect,
    readonly store: unknown,
    private readonly source: LinkSource,
    private readonly engine: Engine,
  ) {
    this.#leases = new SideLine(source);
    this.#fresh = new SideLine(source);
    this.#joiner = new Joiner(dialect, engine, (read) => this.#persist(() => this.#attempt("read", read, this.#fresh)));
    this.#guarded = new KeyWaits(
      Math.max(1, Math.floor(source.size * 0.3)),
      (error) => engine.classify(error) === "locked",
    );
    this.#users = new Semaphore(Math.max(1, Math.floor(source.size * 0.5)));
  }

  noteLease(lease: number) {
    this.#lease = Math.min(this.#lease, lease);
  }

  run<T>(mode: Mode, script: Script<T>): Promise<T> {
    if (mode === "guarded")
      return this.#persist(this.#guarded.inTurn((patient) => this.#attempt(patient ? mode : "impatient", script)));
    return this.#persist(() => this.#attempt(mode, script, mode === "heartbeat" ? this.#leases : undefined));
  }

  join<T>(tx: unknown, script: Script<T>, several: boolean): Promise<T> {
    return this.#joiner.join(tx, script, several);
  }

  transact<T>(
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    lease: number,
  ): Promise<boolean> {
    return this.#users.with(async () => {
      const bracket = this.engine.handlerBracket(lease);
      const transaction = new HandlerTransaction(this.engine, bracket, this.#joiner, Math.max(5000, lease));
      const attempt = () =>
        this.#onLink("transaction", undefined, bracket, (db, link) => transaction.run(db, link, work, finish));
      // Only a connection that was dead on arrival is worth another: the user's work must not run twice.
      const ending = await this.#persist(attempt, () => !transaction.began);
      // If this fails, the server still ends the transaction once its statement is over.
      if (ending === "destroy") this.#attempt("aside", bracket.terminate, this.#fresh).catch(() => {});
      if (transaction.failure) throw transaction.failure.error;
      return ending === "commit";
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#leases.close(), this.#fresh.close(), this.source.close()]);
  }

  /** Tries again after whatever is known to have stored nothing and may well pass. */
  async #persist<T>(attempt: () => Promise<T>, mayRepeat = () => true): Promise<T> {
    const deadline = performance.now() + longestLockWait;
    for (let tries = 0; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        const trouble = error instanceof StrandworkError ? undefined : this.engine.classify(error);
        // After a restart, every connection in the pool may be dead.
        const stale =
          error instanceof Interrupted && !(error.cause instanceof SilenceError) && tries <= this.source.size;
        const contended = (trouble === "conflict" || trouble === "locked") && performance.now() < deadline;
        if (!(stale || contended) || !mayRepeat()) throw explain(this.engine, this.dialect, error);
        if (contended) await sleep(Math.random() * Math.min(100, 2 ** tries));
      }
    }
  }

  async #attempt<T>(purpose: Purpose, script: Script<T>, line?: SideLine): Promise<T> {
    const stall = purpose === "migration" ? 60_000 : Math.max(1000, Math.min(this.#lease, 10_000));
    let value: T | undefined;
    await this.#onLink(purpose, line, this.engine.bracket(purpose, stall), async (db) => {
      db.triesLocksFirst = purpose === "impatient" && this.engine.insertsWait;
      value = await drive(script(db));
      return "commit";
    });
    return value as T;
  }

  #patience(purpose: Purpose): number {
    if (purpose === "migration") return Infinity;
    if (purpose === "heartbeat") return Math.max(3000, this.#lease / 4);
    return purpose === "report" ? 300_000 : Math.max(5000, this.#lease);
  }

  /** Whatever silenced one connection has probably silenced those that were idle, and each would cost a timeout. */
  async #borrow(): Promise<Link> {
    for (;;) {
      const link = await borrow(this.source.pooled(), 10_000);
      if (
        !this.#silentSince ||
        (this.#answeredAt.get(this.engine.socketOf(link.handle)) ?? Infinity) > this.#silentSince
      )
        return link;
      link.release(true);
    }
  }

  /** Gives how the transaction did end. */
  async #onLink(
    purpose: Purpose,
    line: SideLine | undefined,
    bracket: Bracket | undefined,
    body: (db: Session, link: Link) => Promise<Ending>,
  ): Promise<Ending> {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    const { engine } = this;
    const patience = this.#patience(purpose);
    const link = await (line ? line.borrow(patience) : this.#borrow());
    const query: Link["query"] = (text, values) => answered(link.query(text, values), patience);
    const succeed = async (statements: string[]) => {
      try {
        for (const statement of statements) await query(statement, []);
        return true;
      } catch {
        return false;
      }
    };
    // Admission's first statement has no values, and a strand's every hand-over waits for it.
    let unsent = engine.chains && purpose === "admission" ? `${bracket?.begin.join("; ")}; ` : "";
    const db = new Session(this.dialect, {
      query(text, values) {
        const chained = unsent + text;
        unsent = "";
        return query(chained, values);
      },
    });
    let inDoubt = false;
    let broken = false;
    try {
      for (const statement of unsent ? [] : (bracket?.begin ?? [])) await query(statement, []);
      inDoubt = purpose === "statement";
      const ending = await body(db, link);
      inDoubt ||= ending === "commit" && purpose !== "lookup";
      if (ending !== "commit") broken = ending === "destroy" || !(await succeed([engine.rollback]));
      else if (bracket) await query(bracket.commit(db), []);
      return broken ? "destroy" : ending;
    } catch (cause) {
      if (cause instanceof SilenceError) this.#silentSince = performance.now() - patience;
      broken =
        cause instanceof SilenceError ||
        (!(cause instanceof StrandworkError) && engine.classify(cause) === "connection");
      if (broken && inDoubt) throw new UnknownOutcomeError({ cause });
      if (broken)
        throw new Interrupted(`The connection to the database was lost: ${(cause as Error).message}`, { cause });
      // A server that has become a replica stays one, so the next connection may find the new primary.
      broken =
        engine.classify(cause) === "unavailable" || (bracket !== undefined && !(await succeed([engine.rollback])));
      throw cause;
    } finally {
      if (!broken) this.#answeredAt.set(engine.socketOf(link.handle), performance.now());
      if (broken || !bracket?.restore.length) link.release(broken);
      else void succeed(bracket.restore).then((restored) => link.release(!restored));
    }
  }
}
