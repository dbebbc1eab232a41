import { overConnection } from "./orm-connection.js";
import { databaseNamed, wrapperOf } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

/** The parts that Sequelize's types leave out. */
interface Transaction {
  sequelize: { getDialect(): string };
  connection: object;
  parent?: Transaction;
  finished?: string;
}

/** Makes a Sequelize transaction usable as `tx`. */
export function fromSequelize(transaction: { afterCommit(hook: never): unknown }): QueryTransaction {
  let root = transaction as unknown as Transaction;
  if (!root?.sequelize || !root.connection || typeof transaction.afterCommit !== "function")
    throw notATransaction("this is not a Sequelize transaction");
  while (root.parent && !root.finished) root = root.parent;
  if (root.finished) throw hasEndedError("Sequelize");
  return wrapperOf(root, () =>
    overConnection({
      library: "Sequelize",
      database: databaseNamed(root.sequelize.getDialect()),
      connect: () => root.connection,
      hasEnded: () => Boolean(root.finished),
    }),
  );
}
