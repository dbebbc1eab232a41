import { type ColumnType, splitColumn, type TableDefinition } from "./schema.js";

export type TypeNames = Record<ColumnType | "serial", string>;

export const columnDefinitions = ({ columns }: TableDefinition, types: TypeNames) =>
  Object.entries(columns).map(([name, definition]) => {
    const [type, constraint] = splitColumn(definition);
    return `${name} ${types[type]} ${constraint}`.trim();
  });

export const createTable = (name: string, parts: string[], suffix = "") =>
  `create table if not exists ${name} (\n  ${parts.join(",\n  ")}\n)${suffix}`;

/** For a database with partial indexes and indexes on expressions. `conditions` are for those that are not sparse. */
export const createIndexes = (
  { name, indexes = [] }: TableDefinition,
  table: string,
  prefix: string,
  conditions: Record<string, string> = {},
) =>
  indexes.map((index) => {
    const columns = index.columns.map((column) => (column === "place" ? "coalesce(place, id)" : column));
    const condition = index.sparse ? `${index.columns[0]} is not null` : conditions[`${name}_${index.name}`];
    const where = condition ? ` where ${condition}` : "";
    return `create index if not exists ${prefix}${name}_${index.name} on ${table} (${columns.join(", ")})${where}`;
  });

/** The end of an upsert, in the standard spelling. With nothing to replace, it still locks the row. */
export function onConflict(primaryKey: string[], replace: string[]): string {
  const assignments = (replace.length ? replace : primaryKey.slice(0, 1)).map(
    (column) => `${column} = excluded.${column}`,
  );
  return `on conflict (${primaryKey.join(", ")}) do update set ${assignments.join(", ")}`;
}
