import { AbortedError, StrandworkError } from "@strandwork/core";
import { type Awaitable, drive } from "@strandwork/core/backend";
import type { HandlerStatements } from "../../dialect/server-rules.js";
import type { Script, Session } from "../../statements/session.js";
import { lend } from "../../wrappers/loans.js";
import type { CallerTransactions } from "./caller-transactions.js";
import type { Borrowed, Connections } from "./connections.js";
import { whileAnswering } from "./time-limits.js";

/** How a transaction ends. `destroy` is for a connection that someone else may still be using. */
export type Ending = "commit" | "rollback" | "destroy";

const endedInside = (options?: ErrorOptions) =>
  new StrandworkError(
    "invalid",
    "The transaction was ended inside ctx.transaction: by an error that was caught, a commit, a rollback, or a statement that commits by itself",
    options,
  );

/** One `ctx.transaction`: lends the connection to the user's work, and completes the job only in that same transaction. */
export class HandlerTransaction {
  /** Whether the user's work has been called. */
  began = false;
  failure: { error: unknown } | undefined;

  constructor(
    private readonly connections: Connections,
    private readonly around: HandlerStatements,
    private readonly callers: CallerTransactions,
    private readonly longestSilence: number,
  ) {}

  async run<T>(
    db: Session,
    { handle }: Borrowed,
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
  ): Promise<Ending> {
    const { connections, around } = this;
    await drive(around.open(db));
    this.began = true;
    let over = false;
    const tx = lend({ handle, hasEnded: () => over, isOpen: (db) => around.isOpen(db, false) });
    try {
      const result = await whileAnswering(connections.driver.socketOf?.(handle), this.longestSilence, async () => {
        try {
          const result = await work(tx);
          // An enqueue that was not awaited would otherwise be committed half done.
          await this.callers.idle(handle);
          return result;
        } finally {
          over = true;
        }
      });
      if (!(await drive(around.isOpen(db, true)))) throw endedInside();
      return (await drive(finish(result)(db))) ? "commit" : "rollback";
    } catch (error) {
      this.failure = { error: connections.classify(error) === "ended" ? endedInside({ cause: error }) : error };
      // An abandoned callback may have a statement in flight, and may send more at any time.
      return error instanceof AbortedError ? "destroy" : "rollback";
    }
  }
}
