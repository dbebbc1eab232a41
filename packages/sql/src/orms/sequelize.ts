import { overConnection } from "./orm-connection.js";
import { databaseNamed, ormTransaction } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

/** The parts that Sequelize's types leave out. */
interface Transaction {
  sequelize: { getDialect(): string };
  id: string;
  connection: object;
  parent?: Transaction;
  finished?: string;
}

/** Makes a Sequelize transaction usable as `tx`. */
export function fromSequelize(transaction: { afterCommit(hook: never): unknown }): QueryTransaction {
  let root = transaction?.valueOf() as unknown as Transaction;
  if (!root?.sequelize || !root.connection || typeof transaction.afterCommit !== "function")
    throw notATransaction("this is not a Sequelize transaction");
  while (root.parent && !root.finished) root = root.parent;
  if (root.finished) throw hasEndedError("Sequelize");
  const { connection, id, sequelize } = root;
  return ormTransaction(
    connection,
    overConnection({
      library: "Sequelize",
      database: databaseNamed(sequelize.getDialect()),
      connect: () => connection,
      // The id differs if `root` is a proxy that has come to stand for another transaction.
      hasEnded: () => Boolean(root.finished) || root.id !== id,
    }),
  );
}
