import { type Awaitable, drive, type Flow } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import type { Mode } from "../executor/modes.js";
import type { TableName } from "../schema/tables.js";
import { batchOf, type Cells, split } from "./batch.js";
import { type Connection, Queries, type Row } from "./queries.js";
import { nothing, raw, type Sql, sql } from "./sql.js";

export type Script<T> = (db: Session) => Flow<T>;

/** Runs a script on a connection that is in no caller's transaction. The mode is `read` by default. */
export type Elsewhere = <T>(script: Script<T>, mode?: Mode) => Awaitable<T>;

/** One connection, for the length of one script. */
export class Session extends Queries {
  /**
   * Set in a caller's transaction, whose own reads may see an old snapshot or take locks.
   * Gives a way to read what is committed now, or `undefined` if this session's own reads will do.
   */
  committed: (() => Flow<Elsewhere | undefined>) | undefined;
  /** In a caller's transaction, stands for its connection, if that is known. */
  connectionIdentity: object | undefined;
  /** Set where a held key must fail the script at once, and an insert cannot be told not to wait. */
  triesLocksFirst = false;
  /** Set where no statement waits for a lock, so that the time at which one began is as good as the time after it. */
  impatient = false;
  /** The time of the last `lockOrMake`, if the session is `impatient`. It saves asking for the time. */
  lockedAt: number | undefined;

  constructor(
    override readonly dialect: Dialect,
    connection: Connection,
  ) {
    super(dialect, connection);
  }

  override get inCallersTransaction(): boolean {
    return this.committed !== undefined;
  }

  *pick(table: TableName, key: "id" | "name", values: readonly string[], columns: Sql, lock = nothing): Flow<Row[]> {
    return values.length
      ? yield* this.all(sql`select ${columns} from ${this.dialect.pick(table, key, values)} ${lock}`)
      : [];
  }

  *remove(table: TableName, key: "id" | "name", values: readonly string[], condition = nothing): Flow<void> {
    if (values.length)
      yield* this.query(sql`${this.dialect.deleteFrom} ${this.dialect.pick(table, key, values)} ${condition}`);
  }

  *insert<T>(table: TableName, rows: readonly T[], cells: Cells<T>): Flow<void> {
    if (rows.length) for (const part of split(batchOf(table, rows, cells))) yield* this.dialect.insert(this, part);
  }

  /** The first cell is the id. */
  *update<T>(table: TableName, rows: readonly T[], cells: Cells<T>): Flow<void> {
    if (rows.length) for (const part of split(batchOf(table, rows, cells))) yield* this.dialect.update(this, part);
  }

  /** The first cell is the primary key. On a conflict the others are replaced, but for those to `keep`. */
  *upsert<T>(table: TableName, rows: readonly T[], cells: Cells<T>, keep: string[] = []): Flow<void> {
    const [key, ...rest] = Object.keys(cells) as [string, ...string[]];
    const replace = rest.filter((column) => !keep.includes(column));
    if (!rows.length) return;
    for (const part of split(batchOf(table, rows, cells))) yield* this.query(this.dialect.upsert(part, [key], replace));
  }

  /** Locks a row for each key, in order, making any that is missing. Gives the rows' latest values. */
  *lockOrMake(table: TableName, key: "id" | "name", values: readonly string[], wanted: Sql): Flow<Row[]> {
    const { dialect } = this;
    if (!values.length) return [];
    const columns = this.impatient ? sql`${wanted}, ${dialect.now} as now_ms` : wanted;
    if (this.triesLocksFirst) yield* this.pick(table, key, values, raw("1"), sql`${dialect.forUpdate} nowait`);
    let rows: Row[] = [];
    for (const part of split(batchOf(table, values, { [key]: (value) => value }))) {
      const upsert = dialect.upsert(part, [key], []);
      rows = rows.concat(yield* this.all(dialect.returns ? sql`${upsert} returning ${columns}` : upsert));
    }
    if (!dialect.returns) rows = yield* this.pick(table, key, values, columns, dialect.forUpdate);
    if (this.impatient) this.lockedAt = Number(rows.at(-1)?.now_ms);
    return rows;
  }
}

export const numberOrNull = (value: unknown) => (value === null || value === undefined ? null : Number(value));
export const textOrNull = (value: unknown) => (value === null || value === undefined ? null : String(value));

/** Turns a generator into a function that is synchronous if the connection is. */
export const driven =
  <Args extends unknown[], T>(script: (...args: Args) => Flow<T>) =>
  (...args: Args) =>
    drive(script(...args));
