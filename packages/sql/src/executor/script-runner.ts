import { RefusedError, StrandworkError } from "@strandwork/core";
import type { Awaitable, Hint } from "@strandwork/core/internal";
import { verify } from "../schema/format.js";
import type { Script, Session } from "../statements/session.js";
import type { Executor } from "./executor.js";
import { LocalHints } from "./hints.js";
import type { Mode } from "./modes.js";
import { StoreCheck } from "./store-check.js";

/** Checks the schema once, runs scripts on the executor, and passes on their hints. */
export class ScriptRunner {
  readonly hints: LocalHints;
  readonly #store: StoreCheck;
  #verified = false;
  #verifying: Promise<void> | undefined;

  constructor(private readonly executor: Executor) {
    this.hints = new LocalHints(executor.store);
    this.#store = new StoreCheck(executor);
  }

  readonly run = async <T>(mode: Mode, script: Script<T>, producing?: boolean): Promise<T> => {
    if (!this.#verified) await this.verify(producing);
    let hints: Iterable<Hint> = [];
    const noting: Script<T> = (db) => {
      hints = db.hints;
      return script(db);
    };
    const result = await this.executor.run(mode, noting, producing);
    this.hints.send(hints);
    return result;
  };

  /** A write of the application's own. */
  produce<T>(mode: Mode, script: Script<T>): Promise<T> {
    // The executors give every error of a connection, and every doubt about a commit, a class of ours.
    return this.run(mode, script, true).catch((error) => {
      throw error instanceof StrandworkError ? error : new RefusedError(error);
    });
  }

  /** `oneInsert`: the script is a single insert of jobs, and so needs no savepoint. */
  join<T>(tx: unknown, script: Script<T>, oneInsert = false): Awaitable<T> {
    return this.executor.join(tx, this.forCaller(script, oneInsert), !oneInsert);
  }

  /** Verifies on the caller's own connection, as there may be no other to be had. */
  forCaller<T>(script: Script<T>, oneInsert = false): Script<T> {
    const runner = this;
    return function* (db) {
      if (!runner.#verified) yield* verify(db);
      const result = yield* runner.#store.guard(db, script, oneInsert);
      runner.#verified = true;
      if (!runner.executor.hearsCommits) runner.hints.sendAfterCommit(db.hints);
      return result;
    };
  }

  async verify(producing?: boolean): Promise<void> {
    const store = this.#store;
    function* script(db: Session) {
      yield* verify(db);
      yield* store.learn(db);
    }
    this.#verifying ??= this.executor.run("read", script, producing).finally(() => {
      this.#verifying = undefined;
    });
    await this.#verifying;
    this.#verified = true;
  }
}
