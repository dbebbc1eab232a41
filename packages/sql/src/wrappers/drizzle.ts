import { ValidationError } from "@strandwork/core";
import { lend } from "./loans.js";
import { notATransaction } from "./query-transaction.js";

interface Statement {
  queryChunks?: { value?: unknown }[];
}

interface DrizzleTransaction {
  session?: object;
  execute?(statement?: Statement): unknown;
}

/** How many transactions each session has ended, and what that count was while each transaction was open. */
const endings = new WeakMap<object, number>();
const endingsBefore = new WeakMap<object, number>();
const watched = new WeakSet<object>();

const endingsOf = (tx: DrizzleTransaction) => endings.get(tx.session as object) ?? 0;

function notice(tx: DrizzleTransaction, statement?: Statement) {
  if (!endingsBefore.has(tx)) endingsBefore.set(tx, endingsOf(tx));
  const chunks = statement?.queryChunks;
  if (chunks?.length === 1 && /^(commit|rollback)$/.test(String(chunks[0]?.value)))
    endings.set(tx.session as object, endingsOf(tx) + 1);
}

/**
 * Gives a way to ask whether the transaction has ended. Drizzle keeps no record of that, but it sends `commit` and
 * `rollback` through the transaction's `execute`. The whole class is watched, since a transaction may be over before
 * it is first seen here. On SQLite there is no `execute`, and no pool to lend the connection to someone else.
 */
function watchForEnd(tx: DrizzleTransaction): (() => boolean) | undefined {
  const prototype: DrizzleTransaction = Object.getPrototypeOf(tx);
  const { execute } = prototype;
  if (!execute) return undefined;
  if (!watched.has(prototype)) {
    watched.add(prototype);
    prototype.execute = function (...args) {
      notice(this, args[0]);
      return execute.apply(this, args);
    };
  }
  notice(tx);
  return () => endingsBefore.get(tx) !== endingsOf(tx);
}

/** Such a driver reaches a remote database, or has a copy of SQLite whose file locks would undo the queue's. */
function refuseAsynchronousSqlite(tx: object | null) {
  if (!tx || Reflect.get(Object(tx), "resultKind") !== "async") return;
  const kind = Reflect.get(tx.constructor, Symbol.for("drizzle:entityKind"));
  throw new ValidationError("tx", `Drizzle's ${kind} cannot be joined; on SQLite, use better-sqlite3 or node:sqlite`);
}

/** Makes a Drizzle transaction usable as `tx`. */
export function fromDrizzle(tx: { rollback(): unknown }): object {
  refuseAsynchronousSqlite(tx);
  const client = (tx as { session?: { client?: object } } | null)?.session?.client;
  if (!client || typeof tx.rollback !== "function") throw notATransaction("this is not a Drizzle transaction");
  const hasEnded = watchForEnd(tx as DrizzleTransaction);
  return hasEnded ? lend({ handle: client, hasEnded }) : client;
}
