import { RefusedError, StrandworkError } from "@strandwork/core";
import type { Hint } from "@strandwork/core/backend";
import type { Driver, Mode } from "./driver/driver.js";
import { LocalHints } from "./hints.js";
import { verify } from "./migrations.js";
import type { Script } from "./session.js";
import type { Creation } from "./verbs/create.js";

/** Checks the schema once, runs scripts on the driver, and passes on their hints. */
export class Runner {
  readonly hints: LocalHints;
  #verified = false;
  #verifying: Promise<void> | undefined;

  constructor(private readonly driver: Driver) {
    this.hints = new LocalHints(driver.store);
  }

  readonly run = async <T>(mode: Mode, script: Script<T>, producing?: boolean): Promise<T> => {
    if (!this.#verified) await this.#verify(producing);
    let hints: Iterable<Hint> = [];
    const noting: Script<T> = (db) => {
      hints = db.hints;
      return script(db);
    };
    const result = await this.driver.run(mode, noting, producing);
    this.hints.send(hints);
    return result;
  };

  /** Not `async`, so that a synchronous driver has written in the caller's transaction by the time that this returns. */
  produce<T>(tx: unknown, kind: Creation["kind"], script: Script<T>): Promise<T> {
    if (tx === undefined) {
      // The drivers give every error of a connection, and every doubt about a commit, a class of ours.
      return this.run(kind, script, true).catch((error) => {
        throw error instanceof StrandworkError ? error : new RefusedError(error);
      });
    }
    return Promise.resolve(this.driver.join(tx, this.forCaller(script), kind !== "statement"));
  }

  /** Verifies on the caller's own connection, as there may be no other to be had. */
  forCaller<T>(script: Script<T>): Script<T> {
    const runner = this;
    return function* (db) {
      if (!runner.#verified) yield* verify(db);
      runner.#verified = true;
      const result = yield* script(db);
      if (!runner.driver.listen) runner.hints.sendAfterCommit(db.hints);
      return result;
    };
  }

  async #verify(producing: boolean | undefined) {
    this.#verifying ??= this.driver.run("read", verify, producing).finally(() => {
      this.#verifying = undefined;
    });
    await this.#verifying;
    this.#verified = true;
  }
}
