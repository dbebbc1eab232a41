import type { Nesting } from "../../driver.js";
import { type Loan, lend } from "../../orms/loans.js";
import type { NestedTransactions } from "./nested-transactions.js";

type Method = (...args: unknown[]) => unknown;

/** Takes what pg and mysql2 do: a text or an object that has it under `key`, and a callback or none. */
function queryMethod(nested: NestedTransactions, send: Method, key: string): Method {
  return (statement, ...rest) => {
    const given: unknown = typeof statement === "string" ? statement : Object(statement)[key];
    const callback = typeof rest.at(-1) === "function" ? (rest.pop() as Method) : undefined;
    let rewritten: ReturnType<NestedTransactions["rewrite"]>;
    try {
      rewritten = nested.rewrite(String(given));
    } catch (error) {
      return callback ? process.nextTick(callback, error) : Promise.reject(error);
    }
    const { text, sent } = rewritten;
    // A prepared statement's name goes, since it could not stand for a text that changes.
    const changed = () => (given === statement ? text : { ...(statement as object), [key]: text, name: undefined });
    const sending = text === String(given) ? statement : changed();
    const settled = sent();
    try {
      if (callback)
        return send(sending, ...rest, (error: unknown, ...answer: unknown[]) => {
          settled(error);
          callback(error, ...answer);
        });
      const pending = send(sending, ...rest);
      if (pending instanceof Promise) return watched(pending, settled);
      // A cursor or a stream.
      settled();
      return pending;
    } catch (error) {
      settled(error);
      throw error;
    }
  };
}

async function watched(pending: Promise<unknown>, settled: (error?: unknown) => void) {
  try {
    const answer = await pending;
    settled();
    return answer;
  } catch (error) {
    settled(error);
    throw error;
  }
}

/** What a driver builds a handler's `tx` from. */
export const nestingFor = (nested: NestedTransactions, loan: Loan): Nesting => ({
  standIn: (target, members) => lend(loan, target, members) as typeof target,
  rewrite: (text) => nested.rewrite(text),
  notice: (text) => nested.notice(text),
  queryMethod: (send, key) => queryMethod(nested, send as Method, key),
  transaction: (send, begin, work) => nested.transaction(send, begin, work),
  rollBack: () => nested.rollBack(),
});
