import type { Script } from "../statements/session.js";

/** A connection, for the length of one transaction. */
export interface Loan {
  /** The driver's own object. */
  handle: object;
  hasEnded(): boolean;
  /** Asks the server, which also knows of an end that the borrower brought about. */
  isOpen?: Script<boolean>;
  /** Called for each statement that the queue sends in the transaction. */
  onUse?(): void;
}

const loans = new WeakMap<object, Loan>();

/**
 * Gives an object that works as the connection does, but stands for this transaction alone. The connection itself
 * goes back to a pool, so one that was kept too long could be in someone else's transaction.
 * It has `members` in place of the `target`'s own.
 */
export function lend(loan: Loan, target = loan.handle, members: object = {}): object {
  // The members of a function are no methods, and may have members of their own.
  const binds = typeof target !== "function";
  const standIn = new Proxy(target, {
    get(_, key) {
      if (Object.hasOwn(members, key)) return Reflect.get(members, key);
      const value = Reflect.get(target, key);
      return binds && typeof value === "function" && key !== "constructor" ? value.bind(target) : value;
    },
    has: (_, key) => Object.hasOwn(members, key) || key in target,
  });
  loans.set(standIn, loan);
  return standIn;
}

export const loanOf = (tx: unknown) => loans.get(tx as object);
