import { AbortedError } from "@strandwork/core";
import { type Awaitable, drive } from "@strandwork/core/internal";
import type { HandlerStatements } from "../../dialect/server-rules.js";
import { type Loan, lend } from "../../orms/loans.js";
import type { Script, Session } from "../../statements/session.js";
import { committedInside, endedInside } from "../nesting/endings.js";
import { NestedTransactions } from "../nesting/nested-transactions.js";
import { nestingFor } from "../nesting/nesting.js";
import type { CallerTransactions } from "./caller-transactions.js";
import type { Borrowed, Connections } from "./connections.js";
import { whileAnswering } from "./time-limits.js";

/** How a transaction ends. `destroy` is for a connection that someone else may still be using. */
export type Ending = "commit" | "rollback" | "destroy";

/** One `ctx.transaction`: lends the connection to the user's work, and completes the job only in that same transaction. */
export class HandlerTransaction {
  /** Whether the user's work has been called. */
  began = false;
  failure: { error: unknown } | undefined;
  readonly #nested: NestedTransactions;

  constructor(
    private readonly connections: Connections,
    private readonly around: HandlerStatements,
    private readonly callers: CallerTransactions,
    private readonly longestSilence: number,
  ) {
    this.#nested = new NestedTransactions(around.nesting, (error) => this.#troubleOf(error) === "conflict");
    // Without `lend`, the statements cannot be seen.
    this.#nested.couldCommit = !connections.driver.lend;
  }

  async run<T>(
    db: Session,
    { handle }: Borrowed,
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
  ): Promise<Ending> {
    await drive(this.around.open(db));
    this.began = true;
    try {
      const result = await this.#work(handle, work).catch(async (error) => {
        throw error instanceof AbortedError ? error : await this.#failureAfter(db, error);
      });
      const open = await this.#isOpen(db).catch((cause) => {
        throw this.#nested.sawEnding ? committedInside({ cause }) : cause;
      });
      if (!open) throw this.#nested.mayHaveCommitted ? committedInside() : endedInside();
      const { problem } = this.#nested;
      if (problem) throw problem;
      return (await drive(finish(result)(db))) ? "commit" : "rollback";
    } catch (error) {
      // An abandoned callback may have a statement in flight, so the server cannot be asked, and may send more at any time.
      const aborted = error instanceof AbortedError;
      this.failure = { error: aborted && this.#nested.sawEnding ? committedInside({ cause: error }) : error };
      return aborted ? "destroy" : "rollback";
    }
  }

  #work<T>(handle: object, work: (tx: unknown) => Awaitable<T>): Promise<T> {
    const { driver } = this.connections;
    const nested = this.#nested;
    const loan: Loan = {
      handle,
      hasEnded: () => nested.over,
      isOpen: (db) => this.around.isOpen(db, false),
      onUse: () => nested.noteUse(),
    };
    return whileAnswering(driver.socketOf?.(handle), this.longestSilence, async () => {
      try {
        const result = await work(driver.lend?.(handle, nestingFor(nested, loan)) ?? lend(loan));
        // An enqueue that was not awaited would otherwise be committed half done.
        await this.callers.idle(handle);
        return result;
      } finally {
        nested.over = true;
      }
    });
  }

  /** The work has thrown. If it had committed before, another attempt would write everything a second time. */
  async #failureAfter(db: Session, cause: unknown): Promise<unknown> {
    const nested = this.#nested;
    nested.noteError(cause);
    const committed = nested.mayHaveCommitted && !(await this.#isOpen(db).catch(() => !nested.sawEnding));
    if (committed) return committedInside({ cause });
    return this.#troubleOf(cause) === "ended" ? endedInside({ cause }) : cause;
  }

  /** Rejects if the server cannot say. */
  async #isOpen(db: Session): Promise<boolean> {
    try {
      return await drive(this.around.isOpen(db, true));
    } catch (error) {
      if (this.connections.classify(error) === "ended") return false;
      throw error;
    }
  }

  /** An ORM may have wrapped the driver's error. */
  #troubleOf(error: unknown) {
    return this.connections.classify(error) ?? this.connections.classify(Object(error).cause);
  }
}
