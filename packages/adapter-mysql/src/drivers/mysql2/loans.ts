import { answered } from "@strandwork/sql";
import { rollback } from "../../dialect/rules.js";
import { autocommit, type Core, inTransaction, query, statusOf } from "./statements.js";

export const ignore = () => {};

/** How many milliseconds a connection has to answer a statement that waits for nothing. */
const checkLimit = 5000;

export function sever(connection: Core) {
  connection.destroy();
  // With an error, or a statement that is in flight would never settle.
  connection.stream?.destroy(new Error("Connection lost: it was closed by the queue"));
}

/** A connection that is on loan to the queue. */
export interface Loan {
  connection: Core;
  release(broken: boolean): void;
}

export function loanOf(connection: Core, giveBack: (broken: boolean) => void): Loan {
  // A connection that breaks while on loan emits an error, which would otherwise end the process.
  connection.on("error", ignore);
  return {
    connection,
    release(broken) {
      if (broken) sever(connection);
      else connection.off("error", ignore);
      giveBack(broken);
    },
  };
}

/** An application's connections may have autocommit off, which would leave a single statement uncommitted. */
export async function dedicatedLoan(connection: Core): Promise<Loan> {
  const loan = loanOf(connection, (broken) => {
    if (broken) return;
    connection.on("error", ignore).end(ignore);
    setTimeout(() => sever(connection), 1000).unref();
  });
  await query(connection, "set autocommit = 1").catch((error) => {
    loan.release(true);
    throw error;
  });
  return loan;
}

/**
 * On a connection with autocommit off, or that came back to its pool inside a transaction, a write would be
 * acknowledged and never committed. Autocommit is switched on for the length of the loan.
 */
async function committing(loan: Loan): Promise<Loan> {
  const { connection } = loan;
  const status = await statusOf(connection);
  if (status & inTransaction) await query(connection, rollback);
  if (status & autocommit) return loan;
  await query(connection, "set autocommit = 1");
  return {
    connection,
    release(broken) {
      if (broken) return loan.release(true);
      answered(query(connection, "set autocommit = 0"), checkLimit).then(
        () => loan.release(false),
        () => loan.release(true),
      );
    },
  };
}

/** Borrows from an application's pool, passing over connections that have died in it. */
export async function borrowFrom(size: number, take: () => Promise<Loan>): Promise<Loan> {
  for (let tries = 0; ; tries++) {
    const asked = performance.now();
    const loan = await take();
    // A pool may be full of connections that have gone silent. A server that was slow to connect is given longer.
    const limit = (tries ? 500 : 2000) + 2 * (performance.now() - asked);
    try {
      return await answered(committing(loan), limit);
    } catch (error) {
      loan.release(true);
      if (tries >= size) throw error;
    }
  }
}
