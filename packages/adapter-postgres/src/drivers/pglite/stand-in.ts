import type { Nesting } from "@strandwork/sql";
import type { Transaction } from "./statements.js";

/** It has `transaction` as the database does, since a helper or Drizzle may be given either. */
export function standInFor(tx: Transaction, nesting: Nesting): Transaction {
  const exec = nesting.queryMethod(tx.exec, "text") as Transaction["exec"];
  function query(given: string, ...rest: [unknown[], object]) {
    // What a `begin` becomes may be several statements, which only `exec` takes.
    const send = async (text: string) => (text === given ? tx.query(text, ...rest) : (await tx.exec(text)).at(-1));
    return nesting.queryMethod(send, "text")(given);
  }
  const standIn: Transaction = nesting.standIn(tx, {
    exec,
    query,
    async sql(strings: TemplateStringsArray, ...values: unknown[]) {
      if (!values.length) return query(strings.join(""), [], {});
      nesting.notice(strings.join("?"));
      return tx.sql(strings, ...values);
    },
    transaction: (work: (tx: Transaction) => unknown) => nesting.transaction(exec, "begin", () => work(standIn)),
    rollback: async () => nesting.rollBack(),
  });
  return standIn;
}
