import { ValidationError } from "@strandwork/core";
import type { Result, Row } from "../session.js";
import { type DrizzleTransaction, watchForEnd } from "./drizzle.js";
import { lend } from "./loans.js";

/** Any library's transaction, in the shape that Strandwork can use. `text` has the driver's own placeholders. */
export interface QueryTransaction {
  query(text: string, values: unknown[]): PromiseLike<{ rows: unknown[]; insertId?: string | number | bigint }>;
}

/** The part of knex that lends out the driver's connections. */
export interface KnexLike {
  isTransaction?: boolean;
  isCompleted?(): boolean;
  // biome-ignore lint/suspicious/noExplicitAny: knex types its client as any
  client: any;
}

export const isKnex = (value: unknown): value is KnexLike =>
  typeof (value as KnexLike | null)?.client?.acquireConnection === "function";

export function checkKnex(knex: KnexLike, field: string, ...drivers: string[]): void {
  const { driverName } = knex.client;
  if (field !== "tx" && knex.isTransaction)
    throw new ValidationError(field, "is a transaction; give the knex instance, and pass transactions as { tx }");
  if (!drivers.includes(driverName))
    throw new ValidationError(field, `this knex uses ${driverName}, and the adapter needs ${drivers[0]}`);
}

export const notATransaction = (what: string) =>
  new ValidationError("tx", `${what}, so the job would not commit with your data. Pass the open transaction.`);

/** The driver's connection that a knex transaction runs on. */
export async function connectionOfKnex<Handle>(trx: KnexLike): Promise<Handle> {
  if (!trx.isTransaction) throw notATransaction("this is a knex instance and not a transaction");
  if (trx.isCompleted?.()) throw notATransaction("this knex transaction has already ended");
  return trx.client.acquireConnection();
}

const misshapen = () =>
  new ValidationError("tx", "its query(text, values) must resolve to { rows }, with an object for each row");

const checkedOf = new WeakMap<object, QueryTransaction>();

/** Tries the shape of the answers on a read, since a refusal that came after a write would leave the job stored. */
function checked(caller: QueryTransaction): QueryTransaction {
  let tried = false;
  const wrapper = checkedOf.get(caller) ?? {
    async query(text, values) {
      if (!tried) {
        const { rows } = await resultOf(caller.query("select 1 as id", []));
        if (Number((rows[0] as Row | undefined)?.id) !== 1) throw misshapen();
        tried = true;
      }
      // For a write, many libraries give a count in place of rows.
      const result = await caller.query(text, values);
      return Array.isArray(result?.rows) ? result : { ...result, rows: [] };
    },
  };
  checkedOf.set(caller, wrapper);
  return wrapper;
}

/** Gives the same object each time for one `tx`. */
export function asQueryTransaction(tx: unknown, expected: string): QueryTransaction {
  const candidate = tx as Partial<QueryTransaction> & { executeQuery?: unknown; session?: unknown };
  if (candidate.executeQuery) throw new ValidationError("tx", "wrap a Kysely transaction with fromKysely(trx)");
  if (candidate.session) throw new ValidationError("tx", "wrap a Drizzle transaction with fromDrizzle(tx)");
  // These have a `query` too, which would send this adapter's SQL to another kind of server.
  const foreign = "escapeId" in candidate ? "mysql2" : "escapeIdentifier" in candidate ? "pg" : undefined;
  if (foreign && !expected.includes(foreign))
    throw new ValidationError("tx", `this belongs to ${foreign}, and the adapter needs ${expected}`);
  if (typeof candidate.query === "function") return checked(candidate as QueryTransaction);
  throw new ValidationError("tx", `expected ${expected}, a knex transaction, or an object with query(text, values)`);
}

export async function resultOf(pending: ReturnType<QueryTransaction["query"]>): Promise<Result> {
  const result = await pending;
  if (!Array.isArray(result?.rows)) throw misshapen();
  return result as Result;
}

interface KyselyTransaction {
  readonly isTransaction: boolean;
  withoutPlugins(): { executeQuery(query: never): ReturnType<QueryTransaction["query"]> };
}

const wrappers = new WeakMap<object, QueryTransaction>();

/** Makes a Kysely transaction usable as `tx`. */
export function fromKysely(trx: KyselyTransaction): QueryTransaction {
  if (!trx?.isTransaction) throw notATransaction("this is not a Kysely transaction");
  // A plugin such as CamelCasePlugin would rename the columns of the results.
  const bare = trx.withoutPlugins();
  const wrapper = wrappers.get(trx) ?? {
    query: (sql, parameters) =>
      bare.executeQuery({
        sql,
        parameters,
        query: { kind: "RawNode", sqlFragments: [sql], parameters: [] },
        queryId: { queryId: "strandwork" },
      } as never),
  };
  wrappers.set(trx, wrapper);
  checkedOf.set(wrapper, wrapper);
  return wrapper;
}

/** Makes a Drizzle transaction usable as `tx`. */
export function fromDrizzle(tx: { rollback(): unknown }): object {
  const client = (tx as { session?: { client?: object } } | null)?.session?.client;
  if (!client || typeof tx.rollback !== "function") throw notATransaction("this is not a Drizzle transaction");
  const hasEnded = watchForEnd(tx as DrizzleTransaction);
  return hasEnded ? lend({ handle: client, hasEnded }) : client;
}
