import { AsyncLocalStorage } from "node:async_hooks";
import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { UnavailableError } from "@strandwork/core";
import type { Transaction } from "./statements.js";

export interface Pglite {
  transaction(work: (tx: Transaction) => Promise<void>): Promise<void>;
  isInTransaction(): boolean;
  onNotification(listener: (channel: string, payload: string) => void): () => void;
  /** The lock that each of its queries and transactions takes. */
  _runExclusiveTransaction<T>(work: () => Promise<T>): Promise<T>;
}

export interface Turn {
  tx: Transaction;
  end(): void;
}

/** In milliseconds: how long to wait for the caller's own transaction, and for one that was begun by hand. */
const [ownWait, longestWait] = [1000, 9000];

/** The queue as it asks for the lock, or the application's work that has it. */
const caller = new AsyncLocalStorage<"queue" | { holds: Pglite | undefined }>();
const watched = new WeakSet<Pglite>();

class BegunByHand extends UnavailableError {}

/**
 * PGlite holds no lock for a transaction that was begun with a plain `begin`, and its `transaction` would commit that
 * one. The only safe moment to look is between its taking the lock and its first statement.
 */
export function watchLock(pglite: Pglite): void {
  if (watched.has(pglite)) return;
  watched.add(pglite);
  const withLock = pglite._runExclusiveTransaction.bind(pglite);
  pglite._runExclusiveTransaction = (work) => {
    const forQueue = caller.getStore() === "queue";
    return withLock(async () => {
      if (forQueue && pglite.isInTransaction())
        throw new BegunByHand("PGlite is in a transaction that began with a plain `begin`. Use pglite.transaction().");
      const holder: { holds: Pglite | undefined } = { holds: pglite };
      try {
        return await caller.run(holder, work);
      } finally {
        holder.holds = undefined;
      }
    });
  };
}

/** Only a transaction's `tx` can send statements under the lock. The queue begins its own, so this one ends at once. */
const lock = (pglite: Pglite) =>
  new Promise<Turn>((resolve, reject) => {
    const hold = async (tx: Transaction) => {
      await tx.exec("commit");
      await new Promise<void>((end) => resolve({ tx, end }));
      if (!tx.closed) await tx.rollback();
    };
    caller.run("queue", () => pglite.transaction(hold)).catch(reject);
  });

/** A call from inside a transaction's callback would wait for a transaction that is most likely waiting for it. */
async function refuseIfInside(pglite: Pglite): Promise<void> {
  const holder = caller.getStore();
  const deadline = performance.now() + ownWait;
  while (typeof holder === "object" && holder.holds === pglite) {
    if (performance.now() > deadline)
      throw new UnavailableError(
        "This call was made inside a PGlite transaction, which has the only connection. Pass that transaction as { tx }, or make the call after it.",
      );
    await sleep(10);
  }
}

/** Gives the connection, in no transaction, and keeps everyone else off it until `end`. */
export async function takeTurn(pglite: Pglite): Promise<Turn> {
  // PGlite answers without any I/O, so a busy worker would otherwise starve every timer and socket.
  await nextTurn();
  await refuseIfInside(pglite);
  const deadline = performance.now() + longestWait;
  for (;;) {
    try {
      return await lock(pglite);
    } catch (error) {
      if (!(error instanceof BegunByHand) || performance.now() > deadline) throw error;
      await sleep(10);
    }
  }
}
