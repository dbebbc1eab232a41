import { databaseNamed, wrapperOf } from "./orm-transaction.js";
import { type Engine, type Handle, type Send, takingTurns } from "./prisma-engine.js";
import { withLiterals } from "./prisma-literals.js";
import { despiteNoSavepoints } from "./prisma-savepoints.js";
import { notATransaction, type QueryTransaction } from "./query-transaction.js";

/** The parts that Prisma's types leave out. */
interface Client {
  _engine: Engine;
  _engineConfig: { adapter?: object };
  _activeProvider: string;
  _createPrismaPromise?(run: (handle?: Handle) => Promise<void>): PromiseLike<void>;
}

/** Prisma 7 keeps here what a transaction shares with those nested in it. */
const scope = Symbol.for("prisma.client.transaction.scope_context");

/** A client tells each of its operations which transaction to run in, as soon as the operation is awaited. */
function handleOf(client: Client | null): Handle | undefined {
  let handle: Handle | undefined;
  const operation = client?._createPrismaPromise?.(async (given) => {
    handle = given;
  });
  operation?.then();
  return handle;
}

const lastInsertIds: Record<string, string> = {
  MySQL: "select cast(last_insert_id() as char) as id",
  SQLite: "select cast(last_insert_rowid() as text) as id",
};

function senderFor(database: string, { _engine: engine, _engineConfig }: Client, handle: Handle): Send {
  const alone = takingTurns(engine);
  const lastInsertId = lastInsertIds[database];
  const query: Send = (text, values) =>
    alone(handle, async (send) => {
      const result = await send(text, values);
      if (!lastInsertId || !/^\s*insert\b/.test(text)) return result;
      // Prisma gives no id for a raw insert, and one of the application's would change the answer.
      return { ...result, insertId: String((await send(lastInsertId)).rows[0]?.id) };
    });
  if (database === "PostgreSQL" && !_engineConfig.adapter)
    return (text, values = []) => query(withLiterals(text, values));
  return database === "MySQL" ? despiteNoSavepoints(query, engine, handle) : query;
}

/** Makes the client that Prisma's `$transaction` gives its callback usable as `tx`. */
export function fromPrisma(tx: { $queryRawUnsafe(query: string): unknown }): QueryTransaction {
  const client = tx as unknown as Client;
  const handle = handleOf(client);
  if (!handle) throw notATransaction("this is not the client that Prisma's $transaction gave its callback");
  return wrapperOf(Reflect.get(tx, scope)?.scopeState ?? handle, () => {
    const database = databaseNamed(client._activeProvider);
    return { database, query: senderFor(database, client, handle) };
  });
}
