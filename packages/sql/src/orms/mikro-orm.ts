import { type KyselyTransaction, senderOfKysely } from "./kysely.js";
import { overConnection } from "./orm-connection.js";
import { databaseNamed, exactId, ormTransaction } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

/** MikroORM 7 runs on Kysely. */
interface ControlledTransaction extends KyselyTransaction {
  isCommitted: boolean;
  isRolledBack: boolean;
}

/** MikroORM 6 runs on knex. */
interface KnexTransaction {
  parentTransaction?: KnexTransaction;
  isCompleted(): boolean;
  client: { acquireConnection(): Promise<object> };
}

interface EntityManager {
  getContext(validate: false): EntityManager;
  getEventManager(): { registerSubscriber(subscriber: object): void };
  /** MikroORM 7 has moved its method to the platform. */
  getConnection(type: "write"): { getDefaultClientUrl?(): string };
  getPlatform(): {
    getDefaultClientUrl?(): string;
    getSchemaHelper(): { disableForeignKeysSQL(): string } | undefined;
  };
}

const library = "MikroORM";

/** By what the platform says, since a bundler may rename its class. */
function databaseOf(em: EntityManager): string {
  const platform = em.getPlatform();
  if (/^pragma/i.test(platform.getSchemaHelper()?.disableForeignKeysSQL() ?? "")) return "SQLite";
  const url = platform.getDefaultClientUrl?.() ?? em.getConnection("write").getDefaultClientUrl?.();
  return databaseNamed(url?.split(":")[0] || "another database");
}

type Event = { em: object; transaction: ControlledTransaction };

const ended = new WeakSet<object>();
/** What each manager is beginning a transaction in, and then what each transaction is nested in. */
const parents = new WeakMap<object, ControlledTransaction | undefined>();

/** Kysely knows of a rollback only once the server has confirmed it, and a nested transaction never knows of an end. */
const subscriber = {
  beforeTransactionStart: ({ em, transaction }: Event) => void parents.set(em, transaction),
  afterTransactionStart: ({ em, transaction }: Event) => void parents.set(transaction, parents.get(em)),
  beforeTransactionRollback: ({ transaction }: Event) => void ended.add(transaction),
  // Not before, when other subscribers may still enqueue.
  afterTransactionCommit: ({ transaction }: Event) => void ended.add(transaction),
};

const isOver = (trx: ControlledTransaction | undefined): boolean =>
  trx !== undefined && (ended.has(trx) || trx.isCommitted || trx.isRolledBack || isOver(parents.get(trx)));

function overKysely(trx: ControlledTransaction, em: EntityManager): QueryTransaction {
  if (isOver(trx)) throw hasEndedError(library);
  // The global manager stands for another, and its later forks inherit its subscribers.
  for (const manager of [em, em.getContext(false)]) manager.getEventManager().registerSubscriber(subscriber);
  const send = senderOfKysely(trx, library);
  return ormTransaction(trx, {
    database: databaseOf(em),
    async query(sql, parameters) {
      if (isOver(trx)) throw hasEndedError(library);
      const { rows, insertId } = await send(sql, parameters);
      return { rows, insertId: exactId(insertId) };
    },
  });
}

function overKnex(trx: KnexTransaction, em: EntityManager): QueryTransaction {
  const hasEnded = () => trx.isCompleted();
  if (hasEnded()) throw hasEndedError(library);
  if (trx.parentTransaction) return overKnex(trx.parentTransaction, em);
  const connect = () => trx.client.acquireConnection();
  return ormTransaction(trx, overConnection({ library, database: databaseOf(em), connect, hasEnded }));
}

/** Makes the transaction that a MikroORM `EntityManager` is in usable as `tx`. */
export function fromMikroOrm(em: { getTransactionContext(): unknown }): QueryTransaction {
  if (typeof em?.getTransactionContext !== "function") throw notATransaction("this is not a MikroORM EntityManager");
  const trx = em.getTransactionContext() as ControlledTransaction | KnexTransaction | undefined;
  if (!trx) throw notATransaction("this MikroORM transaction has not begun, or has already ended");
  const manager = em as unknown as EntityManager;
  if ("isCompleted" in trx) return overKnex(trx, manager);
  if (!("withoutPlugins" in trx)) throw notATransaction("this MikroORM transaction is not on a SQL database");
  return overKysely(trx, manager);
}
