import { realpathSync } from "node:fs";
import { UnsupportedError } from "@strandwork/core";
import {
  type Column,
  type Dialect,
  join,
  keyTypeOf,
  nothing,
  onConflict,
  type Row,
  raw,
  Sql,
  sql,
  storedName,
  type TableName,
  tables,
} from "@strandwork/sql";
import type { Application } from "../executor/application.js";
import { diagnose } from "./diagnose.js";
import { now, slotOf, sqliteInserts, valuesOf } from "./inserts.js";
import { sqliteSchema } from "./schema/statements.js";

/** Earlier versions can corrupt a write-ahead log that several connections write to. */
const oldest = [3, 51, 3];

export function checkVersion(version: string, remedy: string): string {
  const server = `SQLite ${version}`;
  if (version.localeCompare(oldest.join("."), "en", { numeric: true }) >= 0) return server;
  throw new UnsupportedError(
    server,
    `${server} is too old: Strandwork needs SQLite ${oldest.join(".")} or later, so ${remedy}`,
  );
}

/** A list is one JSON parameter, so that one prepared statement serves every length. */
const listOf = (type: "id" | "key", values: readonly string[]) =>
  type === "id" ? `[${values.join(",")}]` : JSON.stringify(values);

export function sqliteSyntax(prefix: string, application: Application, library: string): Dialect {
  const qualified = (name: string) => prefix + name;
  const table = (name: TableName) => raw(qualified(storedName(name)));
  const { into, insertRows, insertReady } = sqliteInserts(table);

  // SQLite builds a temporary table for each list, which takes longer than the read of one row.
  const among: Dialect["among"] = (column, type, values) =>
    values.length === 1
      ? sql`${raw(column)} = ${type === "id" ? BigInt(values[0] as string) : (values[0] as string)}`
      : sql`${raw(column)} in (select value from json_each(${listOf(type, values)}))`;

  /** A backlog is claimed and completed in runs of consecutive ids, and a range spares a seek for each. */
  function withIds(ids: readonly string[]): Sql {
    const [first, last] = [Number(ids[0]), Number(ids.at(-1))];
    const isRun = ids.length > 1 && Number.isSafeInteger(last) && ids.every((id, i) => Number(id) === first + i);
    return isRun ? sql`t.id between ${first} and ${last}` : among("t.id", "id", ids);
  }

  return {
    name: "SQLite",
    now: raw(now),
    position: raw("coalesce(t.strand_position, t.id)"),
    // The transaction has the only write lock from its start.
    forUpdate: nothing,
    skipLocked: nothing,
    lookUp(name, index, condition) {
      return sql`cross join ${table(name)} t ${this.index(name, index)} on ${condition}`;
    },
    deleteFrom: raw("delete from"),
    returns: true,
    seeksByRow: true,
    reusesIds: true,
    keepsDeadRows: false,
    table,
    index(name, index) {
      if (index !== "primary") return raw(`indexed by ${table(name).text}_${index}`);
      // A table that is keyed by a number is its own index.
      return `${tables[name].key}` === "id" && tables[name].fields.id?.type === "id" ? raw("not indexed") : nothing;
    },
    unindexed: (column) => `+${column}`,
    asUtf8: (expression) => `cast(${expression} as text)`,
    asText: (expression) => `cast(${expression} as text)`,
    among,
    pick: (name, key, values) =>
      name === "jobs" && key === "id"
        ? sql`${table(name)} as t not indexed where ${withIds(values)}`
        : sql`${table(name)} as t where ${among(`t.${key}`, keyTypeOf(name), values)}`,
    keyTable: (keys, type = "key") => ({ from: sql`json_each(${listOf(type, keys)}) k`, key: raw("k.value") }),
    contains: (column, text) => sql`instr(${raw(column)}, ${text}) > 0`,
    lowered: (column) => `lower(${column})`,
    *forEach(db, keys, query, type) {
      const rows: Row[] = [];
      const slot = new Sql("?", [[]]);
      const { text, values } = query(slot);
      for (const key of keys)
        rows.push(
          ...(yield* db.all(
            new Sql(
              text,
              values.map((value) => (value === slot.values[0] ? (type === "id" ? BigInt(key) : key) : value)),
            ),
          )),
        );
      return rows;
    },

    *insert(db, batch) {
      yield* insertRows(db, batch);
    },
    *insertDrawing(db, rows, nudges) {
      if (nudges) yield* insertRows(db, nudges);
      return yield* insertRows(db, rows);
    },
    insertReady,
    insertsAtOnce: (jobs, nudges) => jobs.size === 1 && !nudges,
    *update(db, batch) {
      const [id, ...columns] = batch.columns as [Column, ...Column[]];
      const set = `update ${table(batch.table).text} as t set ${columns.map((column) => `${column.name} = ${slotOf(column)}`).join(", ")}`;
      if (id.values && columns.every((column) => !column.values)) {
        yield* db.query(sql`${new Sql(set, valuesOf(columns, 0))} where ${withIds(id.values as string[])}`);
        return;
      }
      const [text, inOrder] = [`${set} where id = ?`, [...columns, id]];
      for (let row = 0; row < batch.size; row++) yield* db.query(new Sql(text, valuesOf(inOrder, row)));
    },
    upsert(batch, primaryKey, replace) {
      const varying = batch.columns.filter((column) => column.values);
      const cells = batch.columns.map((column) =>
        column.values ? raw(`value ->> ${varying.indexOf(column)}`) : new Sql(slotOf(column), valuesOf([column], 0)),
      );
      const rows = JSON.stringify(Array.from({ length: batch.size }, (_, row) => valuesOf(varying, row)));
      return sql`${raw(into(batch))} select ${join(cells)} from json_each(${rows}) where true ${raw(onConflict(primaryKey, replace))}`;
    },
    deleteFirst: (name, ids) => sql`delete from ${table(name)} where id in (${ids})`,

    schema: sqliteSchema(prefix),
    qualified,
    *storeName(db) {
      const row = yield* db.first(sql`select file, (select amount from ${db.t.state} where name = 'store') as id
        from pragma_database_list where name = 'main'`);
      return row?.file ? realpathSync(String(row.file)) : String(row?.id);
    },
    *tableExists(db, name) {
      return Boolean(yield* db.first(sql`select 1 as found from sqlite_schema where name = ${qualified(name)}`));
    },
    migrating: (_, step) => step(),
    *checkServer(db) {
      const row = yield* db.first(sql`select sqlite_version() as version`);
      return checkVersion(String(row?.version), `upgrade ${library}`);
    },
    diagnose: (db) => diagnose(db, application.synchronous),
  };
}
