import { type FieldType, tables as queueTables, type Table, table } from "@strandwork/core/internal";

export type TableName = "migrations" | keyof typeof queueTables;

/** The queue's tables, and the ledger of migrations. */
export const tables: Record<TableName, Table> = {
  migrations: table<{ id: number }>("migrations", { fields: { id: "int" }, key: ["id"] }),
  ...queueTables,
};

export const tableNames = Object.keys(tables) as TableName[];

/** `key` is short text compared as bytes, `id` is 64 bits that JavaScript sees as a string, `long` is 53 bits. */
export type ColumnType = "key" | "text" | "id" | "long" | "int" | "small";

// biome-ignore format: one line
export const sentAs: Record<FieldType, ColumnType> = {
  id: "id", long: "long", int: "int", flag: "small", stage: "small", key: "key", longKey: "key", text: "text", json: "text",
};

/** The type in which lists of the first column of its primary key are sent. */
export const keyTypeOf = (name: TableName) =>
  sentAs[tables[name].fields[tables[name].key[0] as string]?.type as FieldType] === "key" ? "key" : "id";

/**
 * A table's name in the database, without the store's schema or prefix. A process of an older release has already
 * checked the format, so the suffix is what stops it: its statements find no table. The ledger and the inbox, which
 * every release reads alike, keep their names.
 */
export const storedName = (table: TableName) => (table === "migrations" || table === "inbox" ? table : `${table}_v3`);
