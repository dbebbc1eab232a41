import { AbortedError, StrandworkError } from "@strandwork/core";
import { type Awaitable, drive } from "@strandwork/core/backend";
import type { Script, Session } from "../session.js";
import type { Ending, Engine, HandlerBracket } from "./engine.js";
import type { Joiner } from "./joiner.js";
import { type Link, whileAnswering } from "./link.js";
import { lend } from "./loans.js";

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
    private readonly engine: Engine,
    private readonly bracket: HandlerBracket,
    private readonly joiner: Joiner,
    private readonly longestSilence: number,
  ) {}

  async run<T>(
    db: Session,
    { handle }: Link,
    work: (tx: unknown) => Awaitable<T>,
    finish: (result: T) => Script<boolean>,
  ): Promise<Ending> {
    const { engine, bracket } = this;
    await drive(bracket.open(db, handle));
    this.began = true;
    let over = false;
    const tx = lend({ handle, hasEnded: () => over, isOpen: (db) => bracket.isOpen(db, false) });
    try {
      const result = await whileAnswering(engine.socketOf(handle), this.longestSilence, async () => {
        try {
          const result = await work(tx);
          // An enqueue that was not awaited would otherwise be committed half done.
          await this.joiner.idle(handle);
          return result;
        } finally {
          over = true;
        }
      });
      if (!(await drive(bracket.isOpen(db, true)))) throw endedInside();
      return (await drive(finish(result)(db))) ? "commit" : "rollback";
    } catch (error) {
      this.failure = { error: engine.classify(error) === "ended" ? endedInside({ cause: error }) : error };
      // An abandoned callback may have a statement in flight, and may send more at any time.
      return error instanceof AbortedError ? "destroy" : "rollback";
    }
  }
}
