import { identified } from "./orm-transaction.js";
import { hasEndedError, notATransaction, type QueryTransaction, trusted } from "./query-transaction.js";

export interface KyselyTransaction {
  readonly isTransaction: boolean;
  withoutPlugins(): { executeQuery(query: never): ReturnType<QueryTransaction["query"]> };
}

/** A statement as Kysely's compiler would give it. */
const rawQuery = (sql: string, parameters: unknown[]) => ({
  sql,
  parameters,
  query: { kind: "RawNode", sqlFragments: [sql], parameters: [] },
  queryId: { queryId: "strandwork" },
});

/** Sends statements in the transaction that `trx` stands for now, even if it is a proxy that later stands for another. */
export function senderOfKysely(trx: KyselyTransaction, library: string): QueryTransaction["query"] {
  // A plugin such as CamelCasePlugin would rename the columns of the results.
  const bare = trx.withoutPlugins();
  return async (sql, parameters) => {
    try {
      return await bare.executeQuery(rawQuery(sql, parameters) as never);
    } catch (cause) {
      const { message = "", code } = Object(cause) as { message?: string; code?: unknown };
      const ended = code === undefined && /^Transaction (is already|was aborted)/.test(message);
      throw ended ? Object.assign(hasEndedError(library), { cause }) : cause;
    }
  };
}

/** Makes a Kysely transaction usable as `tx`. */
export function fromKysely(trx: KyselyTransaction): QueryTransaction {
  if (!trx?.isTransaction) throw notATransaction("this is not a Kysely transaction");
  return trusted(identified(trx.valueOf(), { query: senderOfKysely(trx, "Kysely") }));
}
