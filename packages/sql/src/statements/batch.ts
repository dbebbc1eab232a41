import type { ColumnType, TableName } from "../schema/tables.js";
import type { Sql } from "./sql.js";

export type Cell = string | number | null;

/** A column has one value for every row, or `values`. Most of a bulk enqueue's columns are the first kind. */
export type Column = { name: string; type: ColumnType } & (
  | { constant: Cell | Sql; values?: undefined }
  | { values: Cell[]; constant?: undefined }
);

/** Rows to write, by column. */
export interface Batch {
  table: TableName;
  size: number;
  columns: Column[];
}

// In characters: three bytes each, sent as hexadecimal, still fit MariaDB's 16 MB packet.
const mostText = 2 ** 21;

/** Splits a batch so that no statement is too large. */
export function split(batch: Batch, mostRows = 5000): Batch[] {
  const texts = batch.columns.filter((column) => column.type === "text" || column.type === "key");
  const parts: Batch[] = [];
  const cut = (from: number, to: number) => ({
    table: batch.table,
    size: to - from,
    columns: batch.columns.map((column) =>
      column.values ? { ...column, values: column.values.slice(from, to) } : column,
    ),
  });
  let from = 0;
  let text = 0;
  for (let i = 0; i < batch.size; i++) {
    let length = 0;
    for (const column of texts)
      length += ((column.values ? column.values[i] : column.constant) as string | null)?.length ?? 0;
    if (i > from && (i - from >= mostRows || text + length > mostText)) {
      parts.push(cut(from, i));
      from = i;
      text = 0;
    }
    text += length;
  }
  return from === 0 ? [batch] : [...parts, cut(from, batch.size)];
}

/** The end of an upsert, in the standard spelling. With nothing to replace, it still locks the row. */
export function onConflict(primaryKey: string[], replace: string[]): string {
  const assignments = (replace.length ? replace : primaryKey.slice(0, 1)).map(
    (column) => `${column} = excluded.${column}`,
  );
  return `on conflict (${primaryKey.join(", ")}) do update set ${assignments.join(", ")}`;
}
