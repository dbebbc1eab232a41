// How a table's fields become columns, and columns fields again.
import type { Field, Row, Stage, Table } from "@strandwork/core/internal";
import { settingsOf, stageCodes, stageOf, textUnlessEmpty } from "../jobs/spelling.js";
import { sentAs, type TableName } from "../schema/tables.js";
import type { Batch, Cell, Column } from "../statements/batch.js";
import type { Spelling } from "../statements/queries.js";

export const fieldOf = (table: Table, name: string) => table.fields[name] as Field;

export function cellOf({ type, nullable }: Field, value: unknown): Cell {
  if (value === null || value === undefined) return null;
  if (type === "flag") return Number(value);
  if (type === "stage") return stageCodes[value as Stage];
  if (type === "json") return nullable ? textUnlessEmpty(value) : JSON.stringify(value);
  return value as Cell;
}

function isConstant(rows: readonly Row[], name: string): boolean {
  const first = rows[0]?.[name];
  for (let i = 1; i < rows.length; i++) if ((rows[i] as Row)[name] !== first) return false;
  return true;
}

function columnOf(field: Field, name: string, rows: readonly Row[], sameSettings: boolean): Column {
  const { derive, column } = field;
  const type = sentAs[field.type];
  const cell = (row: Row) => cellOf(field, derive ? derive(row.settings as never) : row[name]);
  if (derive ? sameSettings : isConstant(rows, name)) return { name: column, type, constant: cell(rows[0] as Row) };
  const values = rows.map(cell);
  return values.every((value) => value === values[0])
    ? { name: column, type, constant: values[0] as Cell }
    : { name: column, type, values };
}

export function batchOfRows(table: Table, rows: readonly Row[], fields: readonly string[]): Batch {
  const sameSettings = isConstant(rows, "settings");
  const columns = fields.map((name) => columnOf(fieldOf(table, name), name, rows, sameSettings));
  return { table: table.name as TableName, size: rows.length, columns };
}

/** For an insert. It leaves out the columns whose default will do: null, or 0 for a number that may not be null. */
export function insertionOf(table: Table, rows: readonly Row[], drawing: boolean): Batch {
  const fields = Object.keys(table.fields).filter((name) => !(drawing && table.drawn.includes(name)));
  const batch = batchOfRows(table, rows, fields);
  const isDefault = ({ constant }: Column, name: string) =>
    constant === (fieldOf(table, name).nullable ? null : 0) && !table.key.includes(name);
  return { ...batch, columns: batch.columns.filter((column, i) => !isDefault(column, fields[i] as string)) };
}

type Read = (row: Row) => unknown;

const asJson = (text: unknown) => JSON.parse(text as string);
const parsers = {
  id: String,
  long: Number,
  int: Number,
  flag: (value: unknown) => Number(value) === 1,
  stage: stageOf,
  json: asJson,
};

/** The fields of jobs that are not simply their columns. */
const jobReads: Record<string, Read> = {
  // Most jobs are where their ids put them.
  position: (row) => String(row.strand_position ?? row.id),
  // MySQL marks the rows of one insert with a negative one.
  token: (row) => (Number(row.token) > 0 ? String(row.token) : null),
  settings: (row) => settingsOf(row.settings, row.journal),
  history: (row) => (row.history ? asJson(row.history) : []),
};

export function readOf(table: Table, name: string): Read {
  const { type, column } = fieldOf(table, name);
  const parse = parsers[type as keyof typeof parsers] as ((value: unknown) => unknown) | undefined;
  const special = table.fields.settings && jobReads[name];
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
  // Each row starts as a copy, so that all have one shape.
  const blank: Row = Object.fromEntries(names.map((name) => [name, null]));
  if (table.name === "jobs" && !wanted)
    Object.assign(blank, { finishedAt: null, removeAt: null, supersededBy: null, result: null });
  return {
    columns: [...names, ...(names.includes("settings") ? ["journal"] : [])].map((name) => {
      const { type, column } = fieldOf(table, name);
      return type === "id" ? `${asText(`t.${column}`)} as ${column}` : `t.${column}`;
    }),
    read(row) {
      const record = { ...blank };
      for (let i = 0; i < names.length; i++) record[names[i] as string] = (reads[i] as Read)(row);
      return record;
    },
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
