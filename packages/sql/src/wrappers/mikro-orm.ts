import { rawQuery } from "./kysely.js";
import { overConnection } from "./orm-connection.js";
import { databaseNamed, exactId, wrapperOf } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction } from "./query-transaction.js";

/** MikroORM 7 runs on Kysely. */
interface KyselyTransaction {
  isCommitted: boolean;
  isRolledBack: boolean;
  withoutPlugins(): { executeQuery(query: object): ReturnType<QueryTransaction["query"]> };
}

/** MikroORM 6 runs on knex. */
interface KnexTransaction {
  parentTransaction?: KnexTransaction;
  isCompleted(): boolean;
  client: { acquireConnection(): Promise<object> };
}

interface Connection {
  /** MikroORM 7 has moved this to the platform. */
  getDefaultClientUrl?(): string;
  begin(options?: { ctx?: KyselyTransaction }): Promise<KyselyTransaction>;
  commit(trx: KyselyTransaction, ...rest: unknown[]): Promise<void>;
  rollback(trx: KyselyTransaction, ...rest: unknown[]): Promise<void>;
}

interface EntityManager {
  getConnection(type: "write"): Connection;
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

const watched = new WeakSet<Connection>();
const parents = new WeakMap<KyselyTransaction, KyselyTransaction>();
const ended = new WeakSet<KyselyTransaction>();

/** A nested transaction of Kysely's knows neither its parent nor that it has ended, so MikroORM's calls are watched. */
function watch(connection: Connection) {
  if (watched.has(connection)) return;
  watched.add(connection);
  const { begin, commit, rollback } = connection;
  connection.begin = async function (options) {
    const trx = await begin.call(this, options);
    if (options?.ctx) parents.set(trx, options.ctx);
    return trx;
  };
  connection.commit = async function (trx, ...rest) {
    // Its `beforeTransactionCommit` subscribers may still enqueue.
    await commit.call(this, trx, ...rest);
    ended.add(trx);
  };
  connection.rollback = function (trx, ...rest) {
    ended.add(trx);
    return rollback.call(this, trx, ...rest);
  };
}

function overKysely(trx: KyselyTransaction, em: EntityManager): QueryTransaction {
  const hasEnded = () => ended.has(trx) || trx.isCommitted || trx.isRolledBack;
  if (hasEnded()) throw hasEndedError(library);
  const parent = parents.get(trx);
  if (parent) return overKysely(parent, em);
  return wrapperOf(trx, () => {
    const bare = trx.withoutPlugins();
    return {
      database: databaseOf(em),
      async query(sql, parameters) {
        if (hasEnded()) throw hasEndedError(library);
        const { rows, insertId } = await bare.executeQuery(rawQuery(sql, parameters));
        return { rows, insertId: exactId(insertId) };
      },
    };
  });
}

function overKnex(trx: KnexTransaction, em: EntityManager): QueryTransaction {
  const hasEnded = () => trx.isCompleted();
  if (hasEnded()) throw hasEndedError(library);
  if (trx.parentTransaction) return overKnex(trx.parentTransaction, em);
  const connect = () => trx.client.acquireConnection();
  return wrapperOf(trx, () => overConnection({ library, database: databaseOf(em), connect, hasEnded }));
}

/** Makes the transaction that a MikroORM `EntityManager` is in usable as `tx`. */
export function fromMikroOrm(em: { getTransactionContext(): unknown }): QueryTransaction {
  if (typeof em?.getTransactionContext !== "function") throw notATransaction("this is not a MikroORM EntityManager");
  const trx = em.getTransactionContext() as KyselyTransaction | KnexTransaction | undefined;
  if (!trx) throw notATransaction("this MikroORM transaction has not begun, or has already ended");
  const manager = em as unknown as EntityManager;
  if ("isCompleted" in trx) return overKnex(trx, manager);
  if (!("withoutPlugins" in trx)) throw notATransaction("this MikroORM transaction is not on a SQL database");
  watch(manager.getConnection("write"));
  return overKysely(trx, manager);
}
