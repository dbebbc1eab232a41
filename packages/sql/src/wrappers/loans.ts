import type { Script } from "../statements/session.js";

/** A connection, for the length of one transaction. */
export interface Loan {
  /** The driver's own object. */
  handle: object;
  hasEnded(): boolean;
  /** Asks the server, which also knows of an end that the borrower brought about. */
  isOpen?: Script<boolean>;
}

const loans = new WeakMap<object, Loan>();

/**
 * Gives an object that works as the connection does, but stands for this transaction alone. The connection itself
 * goes back to a pool, so one that was kept too long could be in someone else's transaction.
 */
export function lend(loan: Loan): object {
  const standIn = new Proxy(loan.handle, {
    get(handle, key) {
      const value = Reflect.get(handle, key);
      return typeof value === "function" && key !== "constructor" ? value.bind(handle) : value;
    },
  });
  loans.set(standIn, loan);
  return standIn;
}

export const loanOf = (tx: unknown) => loans.get(tx as object);
