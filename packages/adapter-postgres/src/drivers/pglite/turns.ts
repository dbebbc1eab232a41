import { setImmediate as nextTurn, setTimeout as sleep } from "node:timers/promises";
import { UnavailableError } from "@strandwork/core";
import type { Transaction } from "./statements.js";

export interface Pglite {
  exec(text: string): Promise<unknown>;
  transaction(work: (tx: Transaction) => Promise<void>): Promise<void>;
  onNotification(listener: (channel: string, payload: string) => void): () => void;
}

export interface Turn {
  tx: Transaction;
  end(): void;
}

/** How many milliseconds to wait for a transaction that was begun by hand. */
const longestWait = 9000;

const inFailedTransaction = "25P02";

const ignore = () => {};

/**
 * Only a transaction's `tx` can send statements under PGlite's lock. The queue begins its own, so this one ends at once.
 *
 * PGlite holds no lock for a transaction that was begun with a plain `begin`, and its `transaction` would commit that
 * one. Looking first is no help, as the `begin` may be waiting for the lock. So three calls join the line together. In
 * such a transaction the first fails inside a savepoint, which keeps the second from beginning, and the third undoes the
 * first. Outside one, the first and third are refused and change nothing.
 */
const lock = (pglite: Pglite) =>
  new Promise<Turn>((resolve, reject) => {
    const hold = async (tx: Transaction) => {
      await tx.exec("commit");
      await new Promise<void>((end) => resolve({ tx, end }));
      if (!tx.closed) await tx.rollback();
    };
    pglite.exec("savepoint strandwork_turn; select 1 / 0").catch(ignore);
    pglite.transaction(hold).catch(reject);
    pglite.exec("rollback to strandwork_turn; release strandwork_turn").catch(ignore);
  });

/** Gives the connection, in no transaction, and keeps everyone else off it until `end`. */
export async function takeTurn(pglite: Pglite): Promise<Turn> {
  // PGlite answers without any I/O, so a busy worker would otherwise starve every timer and socket.
  await nextTurn();
  const deadline = performance.now() + longestWait;
  for (;;) {
    try {
      return await lock(pglite);
    } catch (error) {
      if ((error as { code?: string }).code !== inFailedTransaction) throw error;
      if (performance.now() > deadline)
        throw new UnavailableError(
          "PGlite is in a transaction that began with a plain `begin`. Use pglite.transaction().",
        );
      await sleep(10);
    }
  }
}
