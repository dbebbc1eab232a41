import type { Socket } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { ConflictError, StrandworkError, UnavailableError, UnknownOutcomeError } from "@strandwork/core";
import { type Awaitable, drive, type Flow } from "@strandwork/core/backend";
import type { Dialect } from "../dialect.js";
import { schemaError } from "../migrations.js";
import { type Connection, type Script, Session } from "../session.js";
import { raw } from "../sql.js";
import type { Driver, Mode } from "./driver.js";
import { answered, borrow, type Link, type LinkSource, SideLine, SilenceError, whileAnswering } from "./link.js";
import { Semaphore } from "./semaphore.js";

/** `conflict`: a deadlock or a stale snapshot. `locked`: a lock wait timed out. `unavailable`: it cannot write for now. */
export type Trouble = "conflict" | "locked" | "connection" | "unavailable" | "schema";

/** `user` is a `ctx.transaction`, which keeps the session's own isolation level and planner. */
export type Purpose = Mode | "user";

/** How one kind of server opens and ends transactions, and what its errors mean. */
export interface Engine {
  /** `undefined` if the purpose needs no transaction. The server must end one that is idle for `stall` milliseconds. */
  begin(purpose: Purpose, stall: number): string[] | undefined;
  /** The statement that commits, and passes the session's hints to other processes if the server can. */
  commit(db: Session): string;
  /** Undoes what `begin` set on the connection. */
  readonly restore: string | undefined;
  /** Whether statements that have no values can go as one text. */
  readonly chains: boolean;
  socketOf(handle: object): Socket;
  classify(error: unknown): Trouble | undefined;
  /** Recognises a caller's transaction. `identity` is the same for every wrapper of one. */
  adopt(tx: unknown): { connection: Connection; identity: object };
  /** Sets the savepoint named, or throws if there is no transaction. */
  savepoint(db: Session, name: string): Flow<void>;
  /** Whether plain reads in this caller's transaction see the latest commits, and take no locks. */
  readsLatest(db: Session): Flow<boolean>;
  /** Passes on the hints of a script that ran in a caller's transaction. */
  announce?(db: Session): Flow<void>;
}

const longestLockWait = 30_000;
const savepoint = "strandwork_enqueue";
const keyAdvice =
  "Another transaction has held this key too long. If this call was made inside a transaction, pass that as { tx }.";

/** The connection failed at a point where the script can safely be run again. */
class Interrupted extends UnavailableError {}

/** Transactions, retries and time limits for a database that is reached over a network. */
export class ServerDriver implements Driver {
  readonly #leases: SideLine;
  readonly #fresh: SideLine;
  /** Those that can wait for the application may take only part of the pool, so that workers always get a turn. */
  readonly #guarded: Semaphore;
  readonly #users: Semaphore;
  readonly #joined = new WeakMap<object, Promise<unknown>>();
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
    this.#guarded = new Semaphore(Math.max(1, Math.floor(source.size * 0.3)));
    this.#users = new Semaphore(Math.max(1, Math.floor(source.size * 0.5)));
  }

  noteLease(lease: number) {
    this.#lease = Math.min(this.#lease, lease);
  }

  run<T>(mode: Mode, script: Script<T>): Promise<T> {
    const attempt = () => this.#attempt(mode, script, mode === "aside" ? this.#leases : undefined);
    return this.#persist(mode === "guarded" ? () => this.#guarded.with(attempt) : attempt);
  }

  join<T>(tx: unknown, script: Script<T>, several: boolean): Promise<T> {
    const { connection, identity } = this.engine.adopt(tx);
    const db = new Session(this.dialect, connection);
    const { engine } = this;
    const elsewhere = <R>(read: Script<R>) => this.#persist(() => this.#attempt("read", read, this.#fresh));
    db.committed = function* () {
      return (yield* engine.readsLatest(db)) ? undefined : elsewhere;
    };
    // One at a time, or the savepoints of two enqueues in one transaction would interleave.
    const start = async () => {
      try {
        return await drive(several ? this.#atomically(db, script) : script(db));
      } catch (error) {
        throw this.#explain(error);
      }
    };
    const result = this.#joined.get(identity)?.then(start) ?? start();
    const forget = () => this.#joined.get(identity) === settled && this.#joined.delete(identity);
    const settled: Promise<unknown> = result.then(forget, forget);
    this.#joined.set(identity, settled);
    return result;
  }

  transact<T>(
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    lease: number,
  ): Promise<boolean> {
    return this.#users.with(async () => {
      let reached = false;
      let failure: { error: unknown } | undefined;
      const attempt = () =>
        this.#onLink("user", undefined, lease, async (db, link) => {
          reached = true;
          try {
            const result = await whileAnswering(this.engine.socketOf(link.handle), Math.max(5000, lease), () =>
              work(link.handle),
            );
            return { commit: await drive(finish(result)(db)), value: undefined };
          } catch (error) {
            failure = { error };
            return { commit: false, value: undefined };
          }
        });
      // Only a connection that was dead on arrival is worth another: the user's work must not run twice.
      const { commit } = await this.#persist(attempt, () => !reached);
      if (failure) throw failure.error;
      return commit;
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    await Promise.all([this.#leases.close(), this.#fresh.close(), this.source.close()]);
  }

  *#atomically<T>(db: Session, script: Script<T>): Flow<T> {
    yield* this.engine.savepoint(db, savepoint);
    try {
      const result = yield* script(db);
      if (this.engine.announce) yield* this.engine.announce(db);
      yield* db.query(raw(`release savepoint ${savepoint}`));
      return result;
    } catch (error) {
      // After a conflict the caller's transaction is over, or must be. It is not made to look usable.
      if (this.engine.classify(error) !== "conflict")
        yield Promise.resolve(drive(db.query(raw(`rollback to savepoint ${savepoint}`)))).catch(() => {});
      throw error;
    }
  }

  #explain(cause: unknown): unknown {
    if (cause instanceof StrandworkError) return cause;
    const { message } = cause as Error;
    switch (this.engine.classify(cause)) {
      case "conflict":
        return new ConflictError(`The transaction conflicts with another; roll it back and run it again (${message})`, {
          cause,
        });
      case "locked":
        return new ConflictError(keyAdvice, { cause });
      case "schema":
        return schemaError(this.dialect, 0, { cause });
      case "connection":
      case "unavailable":
        return new UnavailableError(`The database is unavailable: ${message}`, { cause });
      default:
        return cause;
    }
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
        if (!(stale || contended) || !mayRepeat()) throw this.#explain(error);
        if (contended) await sleep(Math.random() * Math.min(100, 2 ** tries));
      }
    }
  }

  async #attempt<T>(mode: Mode, script: Script<T>, line: SideLine | undefined): Promise<T> {
    const stall = mode === "migration" ? 60_000 : Math.max(1000, Math.min(this.#lease, 10_000));
    const { value } = await this.#onLink(mode, line, stall, async (db) => ({
      commit: true,
      value: await drive(script(db)),
    }));
    return value;
  }

  #patience(purpose: Purpose): number {
    if (purpose === "migration") return Infinity;
    if (purpose === "aside") return Math.max(3000, this.#lease / 4);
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

  async #onLink<R extends { commit: boolean }>(
    purpose: Purpose,
    line: SideLine | undefined,
    stall: number,
    body: (db: Session, link: Link) => Promise<R>,
  ): Promise<R> {
    if (this.#closed) throw new StrandworkError("closed", "The client is closed");
    const { engine } = this;
    const patience = this.#patience(purpose);
    const link = await (line ? line.borrow(patience) : this.#borrow());
    const query: Link["query"] = (text, values) => answered(link.query(text, values), patience);
    const opening = engine.begin(purpose, stall);
    // Admission's first statement has no values, and a strand's every hand-over waits for it.
    let unsent = engine.chains && purpose === "admission" ? `${opening?.join("; ")}; ` : "";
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
      for (const statement of unsent ? [] : (opening ?? [])) await query(statement, []);
      inDoubt = purpose === "statement";
      const result = await body(db, link);
      inDoubt ||= result.commit && purpose !== "lookup";
      if (opening && result.commit) await query(engine.commit(db), []);
      else if (opening) broken = !(await succeeds(query("rollback", [])));
      return result;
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
        engine.classify(cause) === "unavailable" || (opening !== undefined && !(await succeeds(query("rollback", []))));
      throw cause;
    } finally {
      if (!broken) this.#answeredAt.set(engine.socketOf(link.handle), performance.now());
      if (broken || !opening || !engine.restore) link.release(broken);
      else void succeeds(query(engine.restore, [])).then((restored) => link.release(!restored));
    }
  }
}

const succeeds = (promise: Promise<unknown>) =>
  promise.then(
    () => true,
    () => false,
  );
