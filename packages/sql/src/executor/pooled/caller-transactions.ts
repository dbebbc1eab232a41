import { UnknownOutcomeError, ValidationError } from "@strandwork/core";
import { drive, type Flow } from "@strandwork/core/backend";
import type { Dialect } from "../../dialect/dialect.js";
import type { ServerRules } from "../../dialect/server-rules.js";
import { type Script, Session } from "../../statements/session.js";
import { raw } from "../../statements/sql.js";
import { loanOf } from "../../wrappers/loans.js";
import { notATransaction } from "../../wrappers/query-transaction.js";
import type { Connections } from "./connections.js";

const savepoint = raw("savepoint strandwork_enqueue");
const release = raw(`release ${savepoint.text}`);
const undo = raw(`rollback to ${savepoint.text}`);

const alreadyEnded = () => notATransaction("this transaction has already ended");

const cutOff = (cause: unknown) =>
  Object.assign(new UnknownOutcomeError({ cause }), {
    message: "The transaction ended while this call was still writing in it. Await the call before you commit.",
  });

/** The last script on each connection, whichever client it came from. */
const joined = new WeakMap<object, Promise<unknown>>();

/** Runs scripts in callers' transactions. `elsewhere` reads what is committed, from outside any of them. */
export class CallerTransactions {
  constructor(
    private readonly dialect: Dialect,
    private readonly rules: ServerRules,
    private readonly connections: Connections,
    private readonly elsewhere: <T>(read: Script<T>) => Promise<T>,
  ) {}

  join<T>(tx: unknown, script: Script<T>, several: boolean): Promise<T> {
    const { rules, connections, elsewhere } = this;
    const loan = loanOf(tx);
    const connection = connections.join(loan?.handle ?? (tx as object));
    const { identity, guarded } = connection;
    const db = new Session(this.dialect, {
      query(text, values) {
        loan?.onUse?.();
        return loan?.hasEnded() ? Promise.reject(alreadyEnded()) : connection.query(text, values);
      },
    });
    db.committed = function* () {
      // With one connection, nothing can have been committed since the transaction began.
      return connections.driver.embedded || (yield* rules.readsLatest(db)) ? undefined : elsewhere;
    };
    // One at a time, or the savepoints of two enqueues in one transaction would interleave.
    const start = async () => {
      try {
        if (loan?.isOpen && !(await drive(loan.isOpen(db)))) throw alreadyEnded();
        if (!guarded && !several) await drive(this.#confirmOpen(db));
        return await drive(several ? this.#atomically(db, script, guarded) : script(db));
      } catch (error) {
        if (connections.classify(error) !== "ended") throw connections.explain(error);
        throw notATransaction("this connection is in no transaction that can write");
      }
    };
    const result = joined.get(identity)?.then(start) ?? start();
    const forget = () => joined.get(identity) === settled && joined.delete(identity);
    const settled: Promise<unknown> = result.then(forget, forget);
    joined.set(identity, settled);
    return result;
  }

  /** Resolves once the scripts that were begun on this connection are over. */
  async idle(handle: object): Promise<void> {
    await joined.get(this.connections.join(handle).identity);
  }

  /** Outside a transaction PostgreSQL refuses a savepoint, and MySQL forgets it at once. */
  *#confirmOpen(db: Session): Flow<void> {
    try {
      yield* db.query(savepoint);
      yield* db.query(release);
    } catch (error) {
      // A library that prepares every statement may be unable to send these, and can still insert a job.
      if (error instanceof ValidationError || this.connections.classify(error)) throw error;
    }
  }

  *#atomically<T>(db: Session, script: Script<T>, guarded: boolean): Flow<T> {
    yield* db.query(savepoint);
    if (!guarded) yield* db.query(undo);
    try {
      const result = yield* script(db);
      if (this.rules.announce) yield* this.rules.announce(db);
      yield* db.query(release);
      return result;
    } catch (error) {
      // After a conflict the caller's transaction is over, or must be. It is not made to look usable.
      if (this.connections.classify(error) === "conflict") throw error;
      try {
        yield* db.query(undo);
      } catch {
        // What was written may have been committed, so the error must not say that nothing was stored.
        if (error instanceof ValidationError || this.connections.classify(error) === "ended") throw cutOff(error);
      }
      throw error;
    }
  }
}
