import { overConnection } from "./orm-connection.js";
import { databaseNamed, wrapperOf } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

interface QueryRunner {
  isTransactionActive: boolean;
  isReleased: boolean;
  connection: { options: { type: string } };
  connect(): Promise<object>;
  query(...args: unknown[]): unknown;
}

/** An object for the transaction that each runner is in, which is replaced when that ends. */
const current = new WeakMap<QueryRunner, object>();

/**
 * A runner serves one transaction after another, and says that one is active until the server has confirmed its end.
 * So its `query` is watched for the statement that ends one.
 */
function transactionOf(runner: QueryRunner): object {
  if (!current.has(runner)) {
    current.set(runner, {});
    const { query } = runner;
    runner.query = function (...args) {
      if (args[0] === "COMMIT" || args[0] === "ROLLBACK") current.set(runner, {});
      return query.apply(this, args);
    };
  }
  return current.get(runner) as object;
}

/** Makes the `EntityManager` or the `QueryRunner` of a TypeORM transaction usable as `tx`. */
export function fromTypeorm(
  manager: { readonly queryRunner?: object | undefined } | { readonly isTransactionActive: boolean },
): QueryTransaction {
  const runner = ((manager as { queryRunner?: object } | null)?.queryRunner ?? manager) as QueryRunner;
  if (typeof runner?.isTransactionActive !== "boolean")
    throw notATransaction("this is not the manager or the query runner of a TypeORM transaction");
  if (runner.isReleased) throw hasEndedError("TypeORM");
  if (!runner.isTransactionActive)
    throw notATransaction("this TypeORM transaction has not begun, or has already ended");
  const transaction = transactionOf(runner);
  return wrapperOf(transaction, () =>
    overConnection({
      library: "TypeORM",
      database: databaseNamed(runner.connection.options.type),
      connect: () => runner.connect(),
      hasEnded: () => runner.isReleased || !runner.isTransactionActive || current.get(runner) !== transaction,
    }),
  );
}
