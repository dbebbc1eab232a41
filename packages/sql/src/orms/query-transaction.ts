import { ValidationError } from "@strandwork/core";
import type { QueryResult } from "../driver.js";
import type { Row } from "../statements/queries.js";
import { isOrmTransaction, refuseUnwrappedOrm } from "./orm-transaction.js";

/** Any library's transaction, in the shape that Strandwork can use. `text` has the driver's own placeholders. */
export interface QueryTransaction {
  query(text: string, values: unknown[]): PromiseLike<{ rows: unknown[]; insertId?: string | number | bigint }>;
}

export const notATransaction = (what: string) =>
  new ValidationError("tx", `${what}, so the job would not commit with your data. Pass the open transaction.`);

export const hasEndedError = (library: string) => notATransaction(`this ${library} transaction has already ended`);

const misshapen = () =>
  new ValidationError("tx", "its query(text, values) must resolve to { rows }, with an object for each row");

const checkedOf = new WeakMap<object, QueryTransaction>();

/** Outside a transaction, SQLite takes a savepoint for the start of one. But only there does it accept `begin`. */
async function confirmOpenOnSqlite(caller: QueryTransaction) {
  try {
    // With a name, so that the `tx` of `ctx.transaction` does not make a savepoint of it.
    await caller.query("begin transaction strandwork_probe", []);
  } catch {
    return;
  }
  // Not a rollback, which would undo what other users of the connection have written meanwhile.
  await caller.query("commit", []);
  throw notATransaction("this connection is in no transaction");
}

/** Tries the shape of the answers on a read, since a refusal that came after a write would leave the job stored. */
function checked(caller: QueryTransaction, database: string): QueryTransaction {
  let tried = false;
  const wrapper = checkedOf.get(caller) ?? {
    async query(text, values) {
      if (!tried) {
        const { rows } = await resultOf(caller.query("select 1 as id", []));
        if (Number((rows[0] as Row | undefined)?.id) !== 1) throw misshapen();
        tried = true;
      }
      if (database === "SQLite" && text.startsWith("savepoint ")) await confirmOpenOnSqlite(caller);
      // For a write, many libraries give a count in place of rows.
      const result = await caller.query(text, values);
      return Array.isArray(result?.rows) ? result : { ...result, rows: [] };
    },
  };
  checkedOf.set(caller, wrapper);
  return wrapper;
}

/** Marks a wrapper of ours, whose answers are known to have the right shape. */
export function trusted(wrapper: QueryTransaction): QueryTransaction {
  checkedOf.set(wrapper, wrapper);
  return wrapper;
}

/** `library` is the one that the adapter runs on, and `database` its dialect's name. */
export function asQueryTransaction(tx: unknown, library: string, database: string): QueryTransaction {
  refuseUnwrappedOrm(tx as object);
  const candidate = tx as Partial<QueryTransaction> & { executeQuery?: unknown; session?: unknown };
  if (isOrmTransaction(candidate)) {
    if (candidate.database === database) return candidate;
    throw new ValidationError("tx", `this transaction is on ${candidate.database}, and the queue is on ${database}`);
  }
  if (candidate.executeQuery) throw new ValidationError("tx", "wrap a Kysely transaction with fromKysely(trx)");
  if (candidate.session) throw new ValidationError("tx", "wrap a Drizzle transaction with fromDrizzle(tx)");
  // These have a `query` too, which would send this adapter's SQL to another kind of server.
  const foreign = "escapeId" in candidate ? "mysql2" : "escapeIdentifier" in candidate ? "pg" : undefined;
  if (foreign && foreign !== library)
    throw new ValidationError("tx", `this belongs to ${foreign}, and the adapter needs ${library}`);
  if (typeof candidate.query === "function") return checked(candidate as QueryTransaction, database);
  throw new ValidationError(
    "tx",
    `expected a transaction of ${library} or knex, or an object with query(text, values)`,
  );
}

export async function resultOf(pending: ReturnType<QueryTransaction["query"]>): Promise<QueryResult> {
  const result = await pending;
  if (!Array.isArray(result?.rows)) throw misshapen();
  return result as QueryResult;
}
