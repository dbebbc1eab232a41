// How a table's fields become columns, and columns fields again.
import type { Field, Row, Stage, Table } from "@strandwork/core/internal";
import { jobReads, wholeJob } from "../jobs/job-row.js";
import { stageCodes, stageOf, textUnlessEmpty } from "../jobs/spelling.js";
import { sentAs, type TableName } from "../schema/tables.js";
import type { Batch, Cell, Column } from "../statements/batch.js";
import type { Spelling } from "../statements/queries.js";
import type { Sql } from "../statements/sql.js";

export const fieldOf = (table: Table, name: string) => table.fields[name] as Field;

export function cellOf({ type, nullable }: Field, value: unknown): Cell {
  if (value === null || value === undefined) return null;
  if (type === "flag") return Number(value);
  if (type === "stage") return stageCodes[value as Stage];
  if (type === "json") return nullable ? textUnlessEmpty(value) : JSON.stringify(value);
  return value as Cell;
}

type Given = Record<string, Sql>;

/** The fields in which the rows may differ. `for…in` reads a row several times as fast as a list of names does. */
function varyingIn(rows: readonly Row[]): Set<string> {
  const [names, values] = [Object.keys(rows[0] as Row), Object.values(rows[0] as Row)];
  const varies = names.map(() => false);
  for (const row of rows) {
    let i = 0;
    for (const name in row) {
      if (name !== names[i]) return new Set(rows.flatMap(Object.keys));
      if (row[name] !== values[i]) varies[i] = true;
      i++;
    }
    varies.fill(true, i);
  }
  return new Set(names.filter((_, i) => varies[i]));
}

/** Each of the `fields` comes from the rows, unless there is an expression for it. */
export function batchOfRows(table: Table, rows: readonly Row[], fields: readonly string[], given: Given = {}): Batch {
  const varying = rows.length > 1 ? varyingIn(rows) : new Set();
  const columns = fields.map((name): Column => {
    const field = fieldOf(table, name);
    const [{ derive, column }, type] = [field, sentAs[field.type]];
    const cell = (row: Row) => cellOf(field, derive ? derive(row.settings as never) : row[name]);
    const constant = given[name] ?? cell(rows[0] as Row);
    const values = varying.has(derive ? "settings" : name) ? rows.map(cell) : [];
    if (values.some((value) => value !== constant)) return { name: column, type, values };
    // Settings that have one text also give one value to each column that is derived from them.
    varying.delete(name);
    return { name: column, type, constant };
  });
  return { table: table.name as TableName, size: rows.length, columns };
}

/** For an insert. It leaves out the columns whose default will do: null, or 0 for a number that may not be null. */
export function insertionOf(table: Table, rows: readonly Row[], drawing: boolean, given?: Given): Batch {
  const fields = Object.keys(table.fields).filter((name) => !(drawing && table.drawn.includes(name)));
  const batch = batchOfRows(table, rows, fields, given);
  const isDefault = ({ constant }: Column, name: string) =>
    constant === (fieldOf(table, name).nullable ? null : 0) && !table.key.includes(name);
  return { ...batch, columns: batch.columns.filter((column, i) => !isDefault(column, fields[i] as string)) };
}

type Read = (row: Row) => unknown;

const flag = (value: unknown) => Number(value) === 1;
const parsers = { id: String, long: Number, int: Number, flag, stage: stageOf, json: JSON.parse };

export function readOf(table: Table, name: string): Read {
  const { type, column } = fieldOf(table, name);
  const parse = parsers[type as keyof typeof parsers] as ((value: unknown) => unknown) | undefined;
  const special = table.fields.settings && (jobReads as Record<string, Read>)[name];
  return special ?? (parse ? (row) => (row[column] === null ? null : parse(row[column])) : (row) => row[column]);
}

export interface Reader {
  /** Of the table as `t`. */
  columns: string[];
  read(row: Row): Row;
}

function newReader({ asText }: Spelling, table: Table, wanted: readonly string[] | undefined): Reader {
  const own = Object.keys(table.fields).filter((name) => !fieldOf(table, name).derive);
  const names = (wanted ?? own).filter((name) => name !== table.bulk);
  const reads = names.map((name) => readOf(table, name));
  function read(row: Row) {
    const record: Row = {};
    for (let i = 0; i < names.length; i++) record[names[i] as string] = (reads[i] as Read)(row);
    return record;
  }
  return {
    columns: [...names, ...(names.includes("settings") ? ["journal"] : [])].map((name) => {
      const { type, column } = fieldOf(table, name);
      return type === "id" ? `${asText(`t.${column}`)} as ${column}` : `t.${column}`;
    }),
    read: table.fields.settings && !wanted ? (wholeJob as never) : read,
  };
}

const readers = new WeakMap<Spelling, Map<string, Reader>>();

/** For these fields, or else for all. Never for the `bulk` one. */
export function readerOf(dialect: Spelling, table: Table, fields?: readonly string[]): Reader {
  const known = readers.get(dialect) ?? new Map<string, Reader>();
  const key = `${table.name} ${fields}`;
  if (!known.has(key)) readers.set(dialect, known.set(key, newReader(dialect, table, fields)));
  return known.get(key) as Reader;
}
