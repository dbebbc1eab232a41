import { StrandworkError } from "@strandwork/core";
import { type Awaitable, drive } from "@strandwork/core/internal";
import { committedInside, type Dialect, type Script, Session } from "@strandwork/sql";
import type { Application } from "./application.js";
import type { SqliteConnection } from "./connection.js";
import type { Files } from "./files.js";
import { Loan } from "./loan.js";

/** It vanishes with the transaction, and so tells that one from any that the callback began in its place. */
const marker = "strandwork_job";

let warned = false;

/** Through the process, because the default logger shows no warning. */
function warnOfHeldLock() {
  if (warned) return;
  warned = true;
  process.emitWarning(
    "A ctx.transaction callback is waiting while it holds SQLite's only write lock. Until it ends, this process's " +
      "own writes to that file fail with SQLITE_BUSY. Await slow work before ctx.transaction, and keep the " +
      "callback synchronous.",
    { code: "STRANDWORK_SQLITE_ASYNC_TRANSACTION" },
  );
}

/** Runs the callbacks of `ctx.transaction`. */
export class UserTransactions {
  /** Whether one is open. */
  writing = false;
  #loan: Loan | undefined;

  constructor(
    private readonly dialect: Dialect,
    private readonly files: Files,
    private readonly application: Application,
  ) {}

  /** Ends the transaction that `connection` has begun. If `work` is synchronous, it does so before it returns. */
  async run<T>(
    connection: SqliteConnection,
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
    limit: number,
  ): Promise<boolean> {
    const loan = this.#loan?.connection === connection ? this.#loan : new Loan(connection);
    const cleanUps: (() => void)[] = [];
    let working = true;
    let committed = false;
    this.writing = true;
    loan.lend();
    try {
      connection.query(`savepoint ${marker}`);
      let result = work(loan.handle);
      if (result instanceof Promise) {
        if (!this.files.inMemory) {
          const warning = setImmediate(warnOfHeldLock);
          cleanUps.push(() => clearImmediate(warning), this.application.stopWaiting());
        }
        const overdue = new Promise<never>((_, reject) => {
          const timer = setTimeout(() => reject(heldTooLong(limit)), limit);
          cleanUps.push(() => clearTimeout(timer));
        });
        result = await Promise.race([result, overdue]);
      }
      working = false;
      if (!isUnbroken(connection)) throw loan.ending();
      if (loan.problem) throw loan.problem;
      if (!drive(finish(result as T)(new Session(this.dialect, connection)))) return false;
      this.files.of(connection)?.checkOpen(connection);
      connection.query("commit");
      this.files.of(connection)?.confirm();
      committed = true;
      return true;
    } catch (error) {
      throw working ? failureAfter(error, loan) : error;
    } finally {
      this.writing = false;
      for (const cleanUp of cleanUps) cleanUp();
      this.#loan = committed ? loan : undefined;
      if (committed) loan.takeBack();
      else {
        // The callback may still be running, or have left work running, which must not reach the next job's transaction.
        loan.revoke();
        connection.rollBack();
        this.files.discard("user");
      }
    }
  }
}

const heldTooLong = (limit: number) =>
  new StrandworkError(
    "timeout",
    `ctx.transaction held SQLite's only write lock for ${Math.round(limit)} ms, and was rolled back`,
  );

function isUnbroken(connection: SqliteConnection): boolean {
  if (!connection.inTransaction) return false;
  try {
    connection.query(`release ${marker}`);
    return true;
  } catch (error) {
    if ((error as Error).message.includes("no such savepoint")) return false;
    throw error;
  }
}

/** The work has thrown. If it had committed before, another attempt would write everything a second time. */
function failureAfter(cause: unknown, loan: Loan): unknown {
  try {
    return !isUnbroken(loan.connection) && loan.mayHaveCommitted ? committedInside({ cause }) : cause;
  } catch {
    // A query that is half read keeps the connection busy.
    return cause;
  }
}
