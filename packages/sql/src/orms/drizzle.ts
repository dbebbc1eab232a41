import { ValidationError } from "@strandwork/core";
import { lend, loanOf } from "./loans.js";
import { notATransaction } from "./query-transaction.js";

/** A connection of pg or mysql2. */
interface Client {
  release?: unknown;
  connection?: { lastActiveTime?: number };
}

/** Changes when a pool lends the connection again: pg makes a new `release`, and mysql2 notes when it came back. */
const checkoutOf = (client: Client) => client.connection?.lastActiveTime ?? client.release;

const neverSet = new Int32Array(new SharedArrayBuffer(4));

/** mysql2's note is in milliseconds, so it would miss the end of a transaction in the one in which the last came back. */
function firstCheckoutOf(client: Client) {
  const checkout = checkoutOf(client);
  for (let tenths = 0; tenths < 10 && checkout === Date.now(); tenths++) Atomics.wait(neverSet, 0, 0, 0.1);
  return checkout;
}

/** Drizzle makes a session each time that it takes a connection from a pool, and keeps no record of a transaction's end. */
const checkouts = new WeakMap<object, unknown>();

/** Such a driver reaches a remote database, or has a copy of SQLite whose file locks would undo the queue's. */
function refuseAsynchronousSqlite(tx: object | null) {
  if (!tx || Reflect.get(Object(tx), "resultKind") !== "async") return;
  const kind = Reflect.get(tx.constructor, Symbol.for("drizzle:entityKind"));
  throw new ValidationError("tx", `Drizzle's ${kind} cannot be joined; on SQLite, use better-sqlite3 or node:sqlite`);
}

/** Makes a Drizzle transaction usable as `tx`. */
export function fromDrizzle(tx: { rollback(): unknown }): object {
  refuseAsynchronousSqlite(tx);
  const session = (tx as { session?: { client?: Client } } | null)?.session;
  const client = session?.client;
  if (!client || typeof tx.rollback !== "function") throw notATransaction("this is not a Drizzle transaction");
  if (loanOf(client) || !checkoutOf(client)) return client;
  if (!checkouts.has(session)) checkouts.set(session, firstCheckoutOf(client));
  return lend({ handle: client, hasEnded: () => checkoutOf(client) !== checkouts.get(session) });
}
