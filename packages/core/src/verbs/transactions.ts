import type { WriteOptions } from "../backend/job.js";
import type { Purpose, Rows, Store } from "../backend/store.js";
import { ConflictError, StrandworkError, UnsupportedError, ValidationError } from "../errors.js";
import { type Awaitable, drive } from "../support/flow.js";
import { Db, type Script } from "./db.js";

const rowMethods = ["now", "find", "insert", "put", "update", "delete", "lockKeys"];

function requireMembers(object: object, members: string[], what: string) {
  const missing = members.filter((name) => typeof Reflect.get(Object(object), name) !== "function");
  if (missing.length) throw new ValidationError("store", `${what} lacks ${missing.join(", ")}`);
}

/** Runs the verbs' scripts on a store. */
export class Transactions {
  #checked = false;

  constructor(readonly store: Store) {
    const transactions = (store.join ?? store.lend) ? ["join", "lend"] : [];
    requireMembers(store, ["migrate", "close", "reopen", "read", "write", ...transactions], "it");
    if (typeof store.name !== "string") throw new ValidationError("store", "it lacks name");
  }

  work<T>(script: Script<T>): (rows: Rows) => Awaitable<T> {
    return (rows) => {
      if (!this.#checked)
        requireMembers(rows, [...rowMethods, ...(this.store.subscribe ? ["hint"] : [])], "its Rows object");
      this.#checked = true;
      return drive(script(new Db(rows)));
    };
  }

  async read<T>(purpose: Purpose, script: Script<T>): Promise<T> {
    return this.store.read(this.work(script), purpose);
  }

  async write<T>(purpose: Purpose, script: Script<T>): Promise<T> {
    return this.store.write(this.work(script), purpose, false);
  }

  join<T>(tx: unknown, script: Script<T>, lease?: number): Awaitable<T> {
    if (!this.store.join) throw new UnsupportedError("tx", `The ${this.store.name} backend has no transactions`);
    return this.store.join(tx, this.work(script), lease);
  }

  /** A write of the application's. In a transaction that is synchronous, it has been made by the time that this returns. */
  async produce<T>(tx: unknown, guarded: boolean, script: Script<T>, options?: WriteOptions): Promise<T> {
    if (tx !== undefined) return this.join(tx, script);
    const impatient = guarded && options?.impatient;
    try {
      return await this.store.write(
        this.work(script),
        impatient ? "impatient" : guarded ? "guarded" : "transaction",
        true,
      );
    } catch (error) {
      if (!impatient || !(error instanceof ConflictError)) throw error;
      throw new StrandworkError("held", "Another transaction holds one of the keys", { cause: error });
    }
  }

  /** Gives what `finish` does, and commits unless that is false or null. */
  async lend<W, T>(
    use: (tx: unknown) => Awaitable<W>,
    finish: (result: W) => Script<T>,
    lease: number,
  ): Promise<T | null> {
    let finished: T | null = null;
    const committed = await this.store.lend?.(
      use,
      (result, rows) =>
        this.work(function* (db) {
          finished = yield* finish(result)(db);
          return Boolean(finished);
        })(rows),
      lease,
    );
    return committed ? finished : null;
  }
}
