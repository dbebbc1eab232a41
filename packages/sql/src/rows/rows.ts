import {
  Db,
  drive,
  type Flow,
  type Hint,
  type Row,
  type Rows,
  type Selection,
  type Shortcuts,
  type Table,
  type Where,
} from "@strandwork/core/internal";
import { ifSmall } from "../jobs/spelling.js";
import type { TableName } from "../schema/tables.js";
import { split } from "../statements/batch.js";
import type { Session } from "../statements/session.js";
import { join, nothing, raw, type Sql, sql } from "../statements/sql.js";
import { batchOfRows, fieldOf, insertionOf, readerOf } from "./columns.js";
import { allOf, conditionsOf, listTypeOf, sourceOf, spelled } from "./select.js";

/** The values of `per` that have any row. One select over a table of them costs far less than one for each. */
function* having(db: Session, table: Table, selection: Selection, per: string): Flow<Row[]> {
  const type = listTypeOf(fieldOf(table, per));
  const { from, key } = db.dialect.keyTable([...new Set(selection.where?.[per] as string[])], type);
  const any = sourceOf(db, table, { ...selection, where: { ...selection.where, [per]: key } });
  const rows = yield* db.all(sql`select ${type === "id" ? raw(db.dialect.asText(key.text)) : key} as found from ${from}
    where (select 1 from ${any}) is not null`);
  return rows.map(({ found }) => ({ [per]: String(found) }));
}

function noteTime(db: Session, locked: Row[]) {
  if (db.impatient && locked.length) db.lockedAt = Number(locked.at(-1)?.now_ms);
}

/** `lock` is that of `lockKeys`, which also notes the time. */
function* find(db: Session, table: Table, selection: Selection, lock?: Sql): Flow<Row[]> {
  const { fields, per, where, maxBytes, limit, distinct } = selection;
  if (per && limit === 1 && fields?.length === 1 && fields[0] === per && maxBytes === undefined)
    return yield* having(db, table, selection, per);
  const { columns, read } = readerOf(db.dialect, table, fields);
  const bulk = maxBytes === undefined ? undefined : table.bulk;
  const text = bulk && fieldOf(table, bulk).column;
  const list = columns.length ? [raw(columns.join(", "))] : [];
  if (text) list.push(sql`octet_length(t.${raw(text)}) as bytes, ${ifSmall(text, maxBytes as number)} as ${raw(text)}`);
  if (lock) list.push(sql`${db.dialect.now} as now_ms`);
  const locking =
    lock ?? (selection.lock ? db.dialect[selection.lock === "wait" ? "forUpdate" : "skipLocked"] : nothing);
  const select = (source: Sql) =>
    sql`select ${raw(distinct ? "distinct" : "")} ${join(list)} from ${source} ${locking}`;
  const rows = yield* per
    ? db.dialect.forEach(
        db,
        [...new Set(where?.[per] as string[])],
        (key) => select(sourceOf(db, table, { ...selection, where: { ...where, [per]: key } })),
        listTypeOf(fieldOf(table, per)),
      )
    : db.all(select(sourceOf(db, table, selection)));
  if (lock) noteTime(db, rows);
  return bulk
    ? rows.map((row) => Object.assign(read(row), { [bulk]: row[text as string], bytes: Number(row.bytes) }))
    : rows.map(read);
}

function* insert(db: Session, table: Table, rows: readonly Row[], wantsIds: boolean): Flow<string[]> {
  const { dialect } = db;
  let ids: string[] = [];
  for (const part of split(insertionOf(table, rows, true))) {
    if (wantsIds) ids = ids.concat(yield* dialect.insertDrawing(db, part));
    else yield* dialect.insert(db, part);
  }
  return ids;
}

const columnsOf = (table: Table, fields: string[]) => fields.map((name) => fieldOf(table, name).column);

function* put(db: Session, table: Table, rows: readonly Row[]): Flow<void> {
  const replaced = columnsOf(
    table,
    Object.keys(table.fields).filter((name) => !table.key.includes(name)),
  );
  for (const part of split(insertionOf(table, rows, false)))
    yield* db.query(db.dialect.upsert(part, columnsOf(table, table.key), replaced));
}

function* update(
  db: Session,
  table: Table,
  rows: readonly Row[],
  given: readonly string[],
  where?: Where,
): Flow<number> {
  const follows = (name: string) =>
    // MySQL has a position written out only for a job that was inserted with its strand.
    name === "position" ? given.includes("strand") : fieldOf(table, name).derive && given.includes("settings");
  const fields = [...new Set([...given, ...Object.keys(table.fields).filter(follows)])];
  if (!where && `${columnsOf(table, table.key)}` === "id") {
    for (const part of split(batchOfRows(table, rows, ["id", ...fields]))) yield* db.dialect.update(db, part);
    return rows.length;
  }
  let updated = 0;
  for (const row of rows) {
    const cells = fields.map((name) => {
      const field = fieldOf(table, name);
      return sql`${raw(field.column)} = ${spelled(field, field.derive ? field.derive(row.settings as never) : row[name])}`;
    });
    const key = Object.fromEntries(table.key.map((name) => [name, row[name] as string]));
    const conditions = conditionsOf(db, table, { ...where, ...key }, (name) => !(name in key));
    updated += yield* db.run(
      sql`update ${db.via(table.name as TableName, "primary")} set ${join(cells)} where ${allOf(conditions)}`,
    );
  }
  return updated;
}

function* lockKeys(db: Session, table: Table, rows: readonly Row[]): Flow<Row[]> {
  const { dialect } = db;
  const valuesOf = (name: string) => [...new Set(rows.map((row) => row[name] as string))];
  const lock = (how: Sql) => {
    const lists = table.key.map((name) => [name, valuesOf(name)] as const);
    return find(
      db,
      table,
      { where: Object.fromEntries(lists.map(([name, list]) => [name, list.length > 1 ? list : list[0]])) },
      how,
    );
  };
  if (db.triesLocksFirst) yield* lock(sql`${dialect.forUpdate} nowait`);
  const { columns, read } = readerOf(dialect, table);
  const returning = sql`returning ${raw(columns.join(", ").replace(/\bt\./g, ""))}, ${dialect.now} as now_ms`;
  let stored: Row[] = [];
  for (const part of split(insertionOf(table, rows, false))) {
    const upsert = dialect.upsert(part, columnsOf(table, table.key), []);
    stored = stored.concat(yield* db.all(dialect.returns ? sql`${upsert} ${returning}` : upsert));
  }
  if (!dialect.returns) return yield* lock(dialect.forUpdate);
  noteTime(db, stored);
  return stored.map(read);
}

export class SqlRows implements Rows {
  constructor(
    private readonly db: Session,
    readonly shortcuts?: Shortcuts,
  ) {}

  now() {
    return drive(this.db.now());
  }

  find(table: Table, selection: Selection) {
    return drive(find(this.db, table, selection));
  }

  insert(table: Table, rows: readonly Row[], wantsIds: boolean) {
    return drive(insert(this.db, table, rows, wantsIds));
  }

  put(table: Table, rows: readonly Row[]) {
    return drive(put(this.db, table, rows));
  }

  update(table: Table, rows: readonly Row[], fields: readonly string[], where?: Where) {
    return drive(update(this.db, table, rows, fields, where));
  }

  delete(table: Table, where: Where) {
    return drive(this.db.run(sql`${this.db.dialect.deleteFrom} ${sourceOf(this.db, table, { where })}`));
  }

  lockKeys(table: Table, rows: readonly Row[]) {
    return drive(lockKeys(this.db, table, rows));
  }

  hint(hint: Hint) {
    // The inbox announces its rows in one way, whoever inserts them.
    if (hint !== "inbox") this.db.hints.add(hint);
  }
}

/** For a statement of this package that goes on with one of core's routines. */
export const rowsIn = (db: Session) => new Db(new SqlRows(db));
