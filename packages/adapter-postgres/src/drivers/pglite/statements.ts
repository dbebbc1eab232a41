import { type AdoptedTransaction, notATransaction, type QueryResult } from "@strandwork/sql";
import { parsers, toText } from "../text.js";

interface Results {
  rows: QueryResult["rows"];
  affectedRows?: number;
}

export interface Transaction {
  readonly closed: boolean;
  query(text: string, values: unknown[], options: object): Promise<Results>;
  exec(text: string, options?: object): Promise<Results[]>;
  sql(strings: TemplateStringsArray, ...values: unknown[]): Promise<Results>;
  rollback(): Promise<void>;
}

/** The ids of boolean, of the types of text and of numbers, and of their arrays. */
const types = [16, 19, 20, 21, 23, 25, 700, 701, 1043, 1700, 1000, 1005, 1007, 1009, 1016];
const asText = Object.fromEntries(types.map((type) => [type, String]));
const options = { rowMode: "object", serializers: asText, parsers: { ...asText, ...parsers } };

export async function query(tx: Transaction, text: string, values: unknown[]): Promise<QueryResult> {
  if (tx.closed) throw notATransaction("this transaction has already ended");
  const results = values.length ? [await tx.query(text, values.map(toText), options)] : await tx.exec(text, options);
  return {
    rows: results.findLast(({ rows }) => rows.length)?.rows ?? [],
    changes: results.at(-1)?.affectedRows ?? 0,
  };
}

export function adoptPglite(tx: object): AdoptedTransaction | undefined {
  if (!("exec" in tx && "sql" in tx && "closed" in tx)) return undefined;
  if ("transaction" in tx) throw notATransaction("this is a PGlite database and not a transaction");
  return { query: (text, values) => query(tx as unknown as Transaction, text, values) };
}
