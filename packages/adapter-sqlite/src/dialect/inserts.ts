import type { Flow, JobRow } from "@strandwork/core/internal";
import {
  type Batch,
  type Cell,
  type Column,
  type Queries,
  Sql,
  sql,
  stageCodes,
  type TableName,
  textUnlessEmpty,
  type Value,
} from "@strandwork/sql";

export const now = "cast(round(unixepoch('subsec') * 1000) as integer)";

/** Each size is a statement of its own to prepare and keep, so there are few. */
const rowsPerInsert = [32, 8, 1];

export const slotOf = ({ constant }: Column) => (constant instanceof Sql ? constant.text : "?");

export function valuesOf(columns: Column[], row: number): Value[] {
  const values: Value[] = [];
  for (const { constant, values: cells } of columns) {
    if (constant instanceof Sql) values.push(...constant.values);
    else values.push(cells ? (cells[row] as Cell) : (constant as Cell));
  }
  return values;
}

export function sqliteInserts(table: (name: TableName) => Sql) {
  const into = (batch: Batch) =>
    `insert into ${table(batch.table).text} (${batch.columns.map((column) => column.name).join(", ")})`;

  const readyJob = `insert into ${table("jobs").text} (created_at, run_at, order_at, stage, queue, name, tag, priority, settings, payload, salt)
    values (${now}, ${now}, ${now}, ${stageCodes.ready}, ?, ?, ?, ?, ?, ?, ?)`;

  /** The constants are bound once for all of the rows. */
  function insertion(batch: Batch, from: number, count: number): Sql {
    const { columns } = batch;
    const varying = columns.filter((column) => column.values);
    if (count === 1)
      return new Sql(`${into(batch)} values (${columns.map(slotOf).join(", ")})`, valuesOf(columns, from));
    const cells = columns.map((column) => (column.values ? `column${varying.indexOf(column) + 2}` : slotOf(column)));
    const values = valuesOf(
      columns.filter((column) => !column.values),
      0,
    );
    for (let row = from; row < from + count; row++) values.push(...valuesOf(varying, row));
    const rows = `, (0${", ?".repeat(varying.length)})`.repeat(count).slice(2);
    return new Sql(`${into(batch)} select ${cells.join(", ")} from (values ${rows})`, values);
  }

  /** Gives the last id that the statement drew. */
  function* draw(db: Queries, statement: Sql): Flow<string> {
    const { insertId } = yield* db.query(statement);
    return String(insertId ?? (yield* db.first(sql`select cast(last_insert_rowid() as text) as id`))?.id);
  }

  function* insertRows(db: Queries, batch: Batch): Flow<string[]> {
    const ids: string[] = [];
    for (const count of rowsPerInsert) {
      while (batch.size - ids.length >= count) {
        const last = BigInt(yield* draw(db, insertion(batch, ids.length, count)));
        // There is one writer, so a statement draws consecutive ids.
        for (let id = last - BigInt(count - 1); id <= last; id++) ids.push(String(id));
      }
    }
    return ids;
  }

  const insertReady = (db: Queries, { queue, name, tag, priority, settings, payload, salt }: JobRow) =>
    draw(db, new Sql(readyJob, [queue, name, tag, priority, textUnlessEmpty(settings), payload, salt]));

  return { into, insertRows, insertReady };
}
