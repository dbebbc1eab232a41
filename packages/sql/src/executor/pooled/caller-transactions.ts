import { UnknownOutcomeError, ValidationError } from "@strandwork/core";
import { drive } from "@strandwork/core/internal";
import type { Dialect } from "../../dialect/dialect.js";
import type { ServerRules } from "../../dialect/server-rules.js";
import { loanOf } from "../../orms/loans.js";
import { notATransaction } from "../../orms/query-transaction.js";
import type { Connection } from "../../statements/queries.js";
import { type Elsewhere, type Script, Session } from "../../statements/session.js";
import { confirmOpen, Savepoint } from "../savepoint.js";
import type { Connections } from "./connections.js";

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
    private readonly elsewhere: Elsewhere,
  ) {}

  join<T>(tx: unknown, script: Script<T>, several: boolean): Promise<T> {
    const { connections } = this;
    const loan = loanOf(tx);
    // A proxy that stands for whichever transaction is current binds its methods to that one, and so gives it here.
    const adopted = connections.join(loan?.handle ?? (tx as object).valueOf?.() ?? tx);
    const { identity, guarded } = adopted;
    const connection: Connection = {
      query(text, values) {
        loan?.onUse?.();
        return loan?.hasEnded() ? Promise.reject(alreadyEnded()) : adopted.query(text, values);
      },
    };
    const identified: Script<T> = (db) => {
      if (adopted.ofDriver) db.connectionIdentity = identity;
      return script(db);
    };
    // One at a time, or the savepoints of two enqueues in one transaction would interleave.
    const start = async () => {
      try {
        if (loan?.isOpen && !(await drive(loan.isOpen(this.#session(connection))))) throw alreadyEnded();
        if (several) return await this.#atomically(connection, identified, guarded);
        if (!guarded) await this.#confirmOpen(connection);
        return await drive(identified(this.#session(connection)));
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

  #session(connection: Connection): Session {
    const { rules, connections, elsewhere } = this;
    const db = new Session(this.dialect, connection);
    db.committed = function* () {
      // With one connection, nothing can have been committed since the transaction began.
      return connections.driver.embedded || (yield* rules.readsLatest(db)) ? undefined : elsewhere;
    };
    return db;
  }

  async #confirmOpen(connection: Connection): Promise<void> {
    try {
      await confirmOpen(connection);
    } catch (error) {
      // A library that prepares every statement may be unable to send a savepoint, and can still insert a job.
      if (error instanceof ValidationError || this.connections.classify(error)) throw error;
    }
  }

  async #atomically<T>(connection: Connection, script: Script<T>, guarded: boolean): Promise<T> {
    const savepoint = new Savepoint(connection, this.rules.abortedCode);
    const db = this.#session(savepoint);
    await savepoint.begin(guarded);
    try {
      const result = await drive(script(db));
      if (this.rules.announce) await drive(this.rules.announce(db));
      await savepoint.release();
      return result;
    } catch (error) {
      // After a conflict the caller's transaction is over, or must be. It is not made to look usable.
      if (this.connections.classify(error) === "conflict") throw error;
      try {
        await savepoint.undo(error);
      } catch {
        // What was written may have been committed, so the error must not say that nothing was stored.
        if (error instanceof ValidationError || this.connections.classify(error) === "ended") throw cutOff(error);
      }
      throw error;
    }
  }
}
