import { columns } from "./columns.js";

/** `key` is short text compared as bytes, `id` is 64 bits that JavaScript sees as a string, `long` is 53 bits. */
export type ColumnType = "key" | "text" | "id" | "long" | "int" | "small";

export type TableName = keyof typeof columns;

export const tableNames = Object.keys(columns) as TableName[];

export const typeOf = (table: TableName, column: string) =>
  (columns[table] as Record<string, ColumnType>)[column] as ColumnType;

/**
 * A table's name in the database, without the store's schema or prefix. A process of an older release has already
 * checked the format, so the suffix is what stops it: its statements find no table. The ledger and the inbox, which
 * every release reads alike, keep their names.
 */
export const storedName = (table: TableName) => (table === "migrations" || table === "inbox" ? table : `${table}_v3`);
