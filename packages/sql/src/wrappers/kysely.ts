import { notATransaction, type QueryTransaction, trusted } from "./query-transaction.js";

interface KyselyTransaction {
  readonly isTransaction: boolean;
  withoutPlugins(): { executeQuery(query: never): ReturnType<QueryTransaction["query"]> };
}

const wrappers = new WeakMap<object, QueryTransaction>();

/** A statement as Kysely's compiler would give it. */
export const rawQuery = (sql: string, parameters: unknown[]) => ({
  sql,
  parameters,
  query: { kind: "RawNode", sqlFragments: [sql], parameters: [] },
  queryId: { queryId: "strandwork" },
});

/** Makes a Kysely transaction usable as `tx`. */
export function fromKysely(trx: KyselyTransaction): QueryTransaction {
  if (!trx?.isTransaction) throw notATransaction("this is not a Kysely transaction");
  // A plugin such as CamelCasePlugin would rename the columns of the results.
  const bare = trx.withoutPlugins();
  const wrapper = wrappers.get(trx) ?? {
    query: (sql, parameters) => bare.executeQuery(rawQuery(sql, parameters) as never),
  };
  wrappers.set(trx, wrapper);
  return trusted(wrapper);
}
