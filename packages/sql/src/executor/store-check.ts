import { ValidationError } from "@strandwork/core";
import { type Flow, wait } from "@strandwork/core/internal";
import type { Script, Session } from "../statements/session.js";
import type { Executor } from "./executor.js";

export class OtherStoreError extends ValidationError {
  constructor() {
    super(
      "tx",
      "this transaction is on another database than the client's. Use a client of the transaction's own database",
    );
  }
}

/** Refuses a caller's transaction that is on another store, whose ids would mean other jobs here. */
export class StoreCheck {
  #own: string | undefined;
  /** The connections that were found to be on this store, and cannot leave it. */
  readonly #passed = new WeakSet<object>();

  constructor(private readonly executor: Executor) {}

  /** Takes a session on one of the executor's own connections. */
  *learn(db: Session): Flow<void> {
    this.#own = yield* db.dialect.storeName(db);
  }

  /** Runs the script, if the caller's session is on this store. `oneInsert`: the script is a single insert of jobs. */
  *guard<T>(db: Session, script: Script<T>, oneInsert: boolean): Flow<T> {
    const { connectionIdentity: identity, dialect } = db;
    if (identity && this.#passed.has(identity)) return yield* script(db);
    const own = this.#own;
    const within = oneInsert && dialect.insertChecksStore && own !== undefined;
    if (!within) yield* this.#check(db);
    const result = yield* within ? this.#checkWithin(db, script, own) : script(db);
    if (identity && !dialect.changesDatabase) this.#passed.add(identity);
    return result;
  }

  *#check(db: Session): Flow<void> {
    const theirs = yield* db.dialect.storeName(db);
    // It is read again before a refusal, since the store may have been dropped and made anew.
    if (theirs !== this.#own) this.#own = (yield* wait(this.executor.ownStoreName())) ?? this.#own ?? theirs;
    if (theirs !== this.#own) throw new OtherStoreError();
  }

  /** A statement before the insert would cost a round trip, and let a commit that is already queued overtake it. */
  *#checkWithin<T>(db: Session, script: Script<T>, own: string): Flow<T> {
    db.requiredStore = own;
    try {
      return yield* script(db);
    } catch (error) {
      if (!db.dialect.insertChecksStore?.refused(error)) throw error;
    }
    db.requiredStore = undefined;
    yield* this.#check(db);
    return yield* script(db);
  }
}
