import { overConnection } from "./orm-connection.js";
import { databaseNamed, ormTransaction } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

interface QueryRunner {
  isTransactionActive: boolean;
  isReleased: boolean;
  connection: { options: { type: string }; subscribers: object[] };
  connect(): Promise<object>;
}

/** An object for the transaction that each runner is in, until that ends. */
const current = new WeakMap<QueryRunner, object>();

/** A runner serves one transaction after another, and says that one is active until the server has confirmed its end. */
const subscriber = {
  beforeQuery({ query, queryRunner }: { query: string; queryRunner: QueryRunner }) {
    if (query === "COMMIT" || query === "ROLLBACK") current.set(queryRunner, {});
  },
};

/** Makes the `EntityManager` or the `QueryRunner` of a TypeORM transaction usable as `tx`. */
export function fromTypeorm(
  manager: { readonly queryRunner?: object | undefined } | { readonly isTransactionActive: boolean },
): QueryTransaction {
  type Manager = { queryRunner?: QueryRunner };
  const given = manager as (Manager & { manager?: Manager }) | null;
  // Through the runner's own manager, since what was given may be a proxy that later stands for another runner.
  const runner = given?.queryRunner ?? given?.manager?.queryRunner;
  if (typeof runner?.isTransactionActive !== "boolean")
    throw notATransaction("this is not the manager or the query runner of a TypeORM transaction");
  if (runner.isReleased) throw hasEndedError("TypeORM");
  if (!runner.isTransactionActive)
    throw notATransaction("this TypeORM transaction has not begun, or has already ended");
  const { options, subscribers } = runner.connection;
  if (!subscribers.includes(subscriber)) subscribers.push(subscriber);
  const transaction = current.get(runner) ?? {};
  current.set(runner, transaction);
  return ormTransaction(
    transaction,
    overConnection({
      library: "TypeORM",
      database: databaseNamed(options.type),
      connect: () => runner.connect(),
      hasEnded: () => runner.isReleased || !runner.isTransactionActive || current.get(runner) !== transaction,
    }),
  );
}
