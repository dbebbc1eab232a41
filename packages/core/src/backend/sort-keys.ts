// For a store that keeps values under ordered keys. These keys have no character above U+00FF, so that their order is
// the same as strings and as bytes.
import { stages } from "../policy/stages.js";
import type { Bounds, Row, Selection, Where } from "./store.js";
import type { Field, Table, Value } from "./table.js";

/** Comes after every key that it is appended to a part of. */
const beyond = "\xff";

function partOf({ type }: Field, value: unknown): string {
  if (value === null || value === undefined) return "\0";
  if (type === "id") return (value as string).padStart(19, "0");
  if (type === "flag") return value ? "1" : "0";
  if (type === "stage") return (stages as readonly unknown[]).indexOf(value).toString(16);
  if (typeof value === "number") return value < 0 ? `-${hex(2 ** 53 + value)}` : `0${hex(value)}`;
  const text = value as string;
  return `\x01${Buffer.byteLength(text) === text.length ? text : Buffer.from(text).toString("latin1")}\0`;
}

const hex = (value: number) => value.toString(16).padStart(14, "0");

function keyIn(table: Table, index: string, fields: string[], row: Row): string {
  let key = `${table.name} ${index} `;
  for (const name of fields) key += partOf(table.fields[name] as Field, row[name]);
  return key;
}

/** The key under which to keep the row. It reads only the fields of the table's `key`. */
export const keyOf = (table: Table, row: Row): string => keyIn(table, "", table.key, row);

/** The row's key in each of the table's indexes that it is in. */
export function indexKeysOf(table: Table, row: Row): string[] {
  const keys: string[] = [];
  for (const [index, fields] of Object.entries(table.indexes)) {
    const unique = [...fields, ...table.key.filter((name) => !fields.includes(name))];
    if ((row[fields[0] as string] ?? null) !== null) keys.push(keyIn(table, index, unique, row));
  }
  return keys;
}

const isBounds = (wanted: unknown): wanted is Bounds =>
  typeof wanted === "object" && wanted !== null && !Array.isArray(wanted);

function testOf(table: Table, where: Where = {}): (row: Row) => boolean {
  const tests = Object.entries(where).flatMap(([name, wanted]) => {
    if (wanted === undefined) return [];
    const field = table.fields[name] as Field;
    const valueIn = (row: Row) => (field.derive ? field.derive(row.settings as never) : row[name]) ?? null;
    if (!isBounds(wanted)) {
      const values = new Set<unknown>([wanted].flat());
      return (row: Row) => values.has(valueIn(row));
    }
    const [start, end] = spanOf(field, wanted);
    return (row: Row) => {
      const part = partOf(field, valueIn(row));
      return part >= start && part < end;
    };
  });
  return (row) => tests.every((test) => test(row));
}

export const fits = (table: Table, row: Row, where?: Where): boolean => testOf(table, where)(row);

function spanOf(field: Field, { gt, gte, lt, lte }: Bounds): [start: string, end: string] {
  const part = (value: Value) => partOf(field, value);
  const start = gt !== undefined ? part(gt) + beyond : gte !== undefined ? part(gte) : "\x01";
  return [start, lt !== undefined ? part(lt) : lte !== undefined ? part(lte) + beyond : beyond];
}

/** The keys from `start` up to, and not including, `end`. */
export interface Span {
  start: string;
  end: string;
  descending: boolean;
  /** They are among the `indexKeysOf` their rows. Otherwise each is the `keyOf` its row. */
  indexed: boolean;
}

/** The parts of the index in which the selection's rows are, in the order in which to read them. */
function spansOf(table: Table, { index, where = {}, descending = false }: Selection): Span[] {
  let prefixes = [keyIn(table, index ?? "", [], {})];
  let [start, end] = ["", beyond];
  for (const name of index ? (table.indexes[index] as string[]) : table.key) {
    const [field, wanted] = [table.fields[name] as Field, where[name]];
    if (isBounds(wanted)) [start, end] = spanOf(field, wanted);
    if (isBounds(wanted) || wanted === undefined) break;
    const parts = [...new Set([wanted].flat())].map((value) => partOf(field, value)).sort();
    prefixes = prefixes.flatMap((prefix) => parts.map((part) => prefix + part));
  }
  if (descending) prefixes.reverse();
  return prefixes.map((prefix) => ({ start: prefix + start, end: prefix + end, descending, indexed: Boolean(index) }));
}

function withBulk({ bulk }: Table, row: Row, maxBytes: number | undefined): Row {
  if (!bulk) return { ...row };
  const { [bulk]: text, ...rest } = row;
  if (maxBytes === undefined) return rest;
  const bytes = Buffer.byteLength((text as string | null) ?? "");
  return { ...rest, [bulk]: bytes > maxBytes ? null : text, bytes };
}

/** What `Rows.find` must give. `scan` gives the rows of a span, and is read only as far as is needed. */
export function select(table: Table, selection: Selection, scan: (span: Span) => Iterable<Row>): Row[] {
  const { where = {}, per, limit = Infinity, offset = 0, maxBytes } = selection;
  if (per) {
    const one = (value: unknown) => ({ ...selection, per: undefined, where: { ...where, [per]: value as Value } });
    return [...new Set(where[per] as Value[])].flatMap((value) => select(table, one(value), scan));
  }
  const test = testOf(table, where);
  const rows: Row[] = [];
  let passed = 0;
  for (const span of spansOf(table, selection)) {
    for (const row of scan(span)) {
      if (test(row) && passed++ >= offset && rows.push(withBulk(table, row, maxBytes)) >= limit) return rows;
    }
  }
  return rows;
}
