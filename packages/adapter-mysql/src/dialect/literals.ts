import type { Cell, ColumnType, Row, Value } from "@strandwork/sql";

export const hex = (text: string) => Buffer.from(text).toString("hex");

export function digits(id: string): string {
  if (!/^-?\d+$/.test(id)) throw new TypeError("An id must be a string of digits");
  return id;
}

/** Text goes as its bytes, so that no character set or `sql_mode` of an application's connection can change it. */
export function literal(value: Value | Cell): string {
  if (typeof value === "string") return `x'${hex(value)}'`;
  return Array.isArray(value) ? value.map(literal).join(", ") : String(value);
}

/** MySQL would compare a quoted id as a float, and confuse large ones. */
export const typed = (cell: Cell, type: ColumnType) =>
  type === "id" && cell !== null ? digits(String(cell)) : literal(cell);

export function inline(text: string, values: readonly Value[]): string {
  let n = 0;
  return values.length ? text.replace(/\?/g, () => literal(values[n++] as Value)) : text;
}

/** Text is stored as bytes, and comes back as bytes. */
export function decoded(rows: Row[]): Row[] {
  const columns = Object.keys(rows[0] ?? {});
  for (const row of rows) {
    for (const column of columns) {
      const value = row[column];
      if (value instanceof Uint8Array) row[column] = (Buffer.isBuffer(value) ? value : Buffer.from(value)).toString();
    }
  }
  return rows;
}
