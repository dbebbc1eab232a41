import { drive, type Flow } from "@strandwork/core/backend";
import type { Dialect } from "../dialect.js";
import { type Script, Session } from "../session.js";
import { raw } from "../sql.js";
import { type Engine, explain } from "./engine.js";

const savepoint = "strandwork_enqueue";

/** Runs scripts in callers' transactions. `elsewhere` reads what is committed, from outside any of them. */
export class Joiner {
  readonly #joined = new WeakMap<object, Promise<unknown>>();

  constructor(
    private readonly dialect: Dialect,
    private readonly engine: Engine,
    private readonly elsewhere: <T>(read: Script<T>) => Promise<T>,
  ) {}

  join<T>(tx: unknown, script: Script<T>, several: boolean): Promise<T> {
    const { connection, identity } = this.engine.adopt(tx);
    const db = new Session(this.dialect, connection);
    const { engine, elsewhere } = this;
    db.committed = function* () {
      return (yield* engine.readsLatest(db)) ? undefined : elsewhere;
    };
    // One at a time, or the savepoints of two enqueues in one transaction would interleave.
    const start = async () => {
      try {
        return await drive(several ? this.#atomically(db, script) : script(db));
      } catch (error) {
        throw explain(engine, this.dialect, error);
      }
    };
    const result = this.#joined.get(identity)?.then(start) ?? start();
    const forget = () => this.#joined.get(identity) === settled && this.#joined.delete(identity);
    const settled: Promise<unknown> = result.then(forget, forget);
    this.#joined.set(identity, settled);
    return result;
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
}
