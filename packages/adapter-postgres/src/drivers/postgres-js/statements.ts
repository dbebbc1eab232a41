import { type AdoptedTransaction, notATransaction, type QueryResult } from "@strandwork/sql";
import { parsers, toText } from "../text.js";

interface Result extends Array<(Buffer | null)[]> {
  count: number | null;
  columns: { name: string; type: number }[];
  state: { pid: number };
}

interface Query extends PromiseLike<Result | Result[]> {
  raw(): Query;
  /** Since version 4. */
  transform?(on: false): Query;
}

/** What the pool, a transaction and a reserved connection have in common. */
export interface Sql {
  unsafe(text: string, values: unknown[]): Query;
  typed(value: unknown, type: number): unknown;
}

export const isPostgresJs = (value: object): value is Sql =>
  typeof value === "function" && "unsafe" in value && "typed" in value;

/** The server infers the type of such a parameter, and postgres.js has no serializer that could change its text. */
const unknownType = 705;

/** Version 3 cannot be told to leave names alone. The queue's are all in snake case. */
const snakeCase = (name: string) => name.replace(/-|(?<=[a-z\d])(?=[A-Z])/g, "_").toLowerCase();

function rowsOf(result: Result): QueryResult["rows"] {
  if (!result.length) return [];
  const columns = result.columns.map(({ name, type }) => ({ name: snakeCase(name), parse: parsers[type] ?? String }));
  return Array.from(result, (cells) => {
    const row: Record<string, unknown> = {};
    columns.forEach(({ name, parse }, i) => {
      const cell = cells[i];
      row[name] = cell ? parse(cell.toString()) : null;
    });
    return row;
  });
}

export async function query(sql: Sql, text: string, values: unknown[]): Promise<QueryResult> {
  const parameters = values.map((value) => sql.typed(toText(value), unknownType));
  const pending = sql.unsafe(text, parameters).raw();
  const answer = await (pending.transform?.(false) ?? pending);
  const results = "count" in answer ? [answer] : answer;
  const last = results.at(-1) as Result;
  return { rows: rowsOf(results.findLast((result) => result.length) ?? last), changes: last.count ?? 0 };
}

/** The queue's own connections. Each is a pool of one, which would otherwise be refused. */
export const ownConnections = new WeakSet<object>();

const endedCodes: unknown[] = ["UNSAFE_TRANSACTION", "TRANSACTION_ROLLED_BACK"];

export function adoptPostgresJs(tx: object): AdoptedTransaction | undefined {
  if (!isPostgresJs(tx)) return undefined;
  if ("end" in tx && !ownConnections.has(tx)) throw notATransaction("this is a pool");
  return {
    // A transaction of version 4, which has `rollback`, knows when it has ended. The others must ask the server.
    guarded: "rollback" in tx,
    query: (text, values) =>
      query(tx, text, values).catch((error) => {
        throw endedCodes.includes(error?.code) ? notATransaction("this transaction has already ended") : error;
      }),
  };
}
