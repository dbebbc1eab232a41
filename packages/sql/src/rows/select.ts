// Spells a `Selection`, so that each database keeps to the index that it names, and locks no other row.
import type { Bounds, Field, Selection, Table, Value, Where } from "@strandwork/core/internal";
import { sentAs, type TableName } from "../schema/tables.js";
import type { Session } from "../statements/session.js";
import { join, nothing, raw, Sql, sql } from "../statements/sql.js";
import { cellOf, fieldOf } from "./columns.js";

/** An expression may stand for a value. */
export type Conditions = Record<string, Where[string] | Sql>;

const comparisons = { gt: raw(">"), gte: raw(">="), lt: raw("<"), lte: raw("<=") };

const isBounds = (wanted: Conditions[string]): wanted is Bounds =>
  typeof wanted === "object" && wanted !== null && !Array.isArray(wanted) && !(wanted instanceof Sql);

const isOneValue = (wanted: Conditions[string]) =>
  isBounds(wanted)
    ? wanted.gte !== undefined && wanted.gte === wanted.lte
    : wanted !== undefined && !Array.isArray(wanted);

export const listTypeOf = ({ type }: Field) => (sentAs[type] === "key" ? "key" : "id");

/** Stages and flags are written into the statement, so that the planner knows them. */
export function spelled(field: Field, value: unknown): Sql {
  if (value instanceof Sql) return value;
  const cell = cellOf(field, value);
  if (sentAs[field.type] === "small") return raw(String(cell));
  return sql`${field.type === "id" && cell !== null ? BigInt(cell) : cell}`;
}

function conditionOf(db: Session, field: Field, column: string, wanted: Conditions[string]): Sql[] {
  if (wanted === undefined) return [];
  if (wanted === null) return [raw(`${column} is null`)];
  if (Array.isArray(wanted)) {
    if (sentAs[field.type] !== "small") return [db.dialect.among(column, listTypeOf(field), wanted)];
    return [raw(`${column} in (${wanted.map((value) => cellOf(field, value))})`)];
  }
  if (isOneValue(wanted)) return [sql`${raw(column)} = ${spelled(field, isBounds(wanted) ? wanted.gte : wanted)}`];
  const bounds = Object.entries(wanted as Record<keyof Bounds, Value>).filter(([, bound]) => bound !== undefined);
  if (!bounds.length) return field.nullable ? [raw(`${column} is not null`)] : [];
  return bounds.map(
    ([side, bound]) => sql`${raw(column)} ${comparisons[side as keyof Bounds]} ${spelled(field, bound)}`,
  );
}

/** For the table as `t`. No index is to be chosen for the sake of an `unindexed` field. */
export function conditionsOf(
  db: Session,
  table: Table,
  where: Conditions,
  unindexed = (_field: string) => false,
): Sql[] {
  return Object.keys(where).flatMap((name) => {
    const field = fieldOf(table, name);
    return conditionOf(
      db,
      field,
      unindexed(name) ? db.dialect.unindexed(`t.${field.column}`) : `t.${field.column}`,
      where[name],
    );
  });
}

export const allOf = (conditions: Sql[]) => (conditions.length ? join(conditions, " and ") : raw("1 = 1"));

type Spelled = Omit<Selection, "where"> & { where?: Conditions };

/** What follows `from`, with no lock. */
export function sourceOf(db: Session, table: Table, selection: Spelled): Sql {
  const { index, where = {}, limit, offset, descending, distinct } = selection;
  const { dialect } = db;
  const name = table.name as TableName;
  const [first, ...later] = (index ? table.indexes[index] : table.key) as [string, ...string[]];
  const [field, { [first]: leading, ...others }] = [fieldOf(table, first), where];
  const unindexed = (one: string) => one !== first && !later.includes(one);
  let sorted = [first, ...later].filter((one) => !isOneValue(where[one]));
  let source: Sql;
  if (!index && Array.isArray(leading)) {
    source = join([dialect.pick(name, field.column, leading), ...conditionsOf(db, table, others, unindexed)], " and ");
  } else {
    const conditions = conditionsOf(db, table, where, unindexed);
    // Given a plain `=`, PostgreSQL may walk the primary key for the order of the ids, through all the other rows.
    if (
      index &&
      dialect.seeksByRow &&
      limit !== undefined &&
      `${later}` === "id" &&
      isOneValue(leading) &&
      field.type !== "stage"
    ) {
      const value = spelled(field, leading);
      conditions.splice(
        0,
        Infinity,
        sql`t.${raw(field.column)} between ${value} and ${value}`,
        ...conditionsOf(db, table, others, unindexed),
      );
      sorted = [first, ...later];
    }
    // Without it, SQLite does not see that a partial index will do.
    if (index && field.nullable && !isOneValue(leading)) conditions.push(raw(`t.${field.column} is not null`));
    source = sql`${db.via(name, index ?? "primary")} where ${allOf(conditions)}`;
  }
  if (limit === undefined || limit === Infinity) return source;
  const direction = descending ? " desc" : "";
  const order = sorted.map(
    (one) => (one === "position" && index ? dialect.position.text : `t.${fieldOf(table, one).column}`) + direction,
  );
  return sql`${source} ${raw(order.length && !distinct ? `order by ${order.join(", ")}` : "")}
    limit ${limit === 1 ? raw("1") : limit} ${offset ? sql`offset ${offset}` : nothing}`;
}
