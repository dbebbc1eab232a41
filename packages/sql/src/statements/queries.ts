import { type Awaitable, type Flow, type Hint, wait } from "@strandwork/core/internal";
import type { QueryResult } from "../driver.js";
import { type TableName, tableNames } from "../schema/tables.js";
import { raw, type Sql, sql, type Value } from "./sql.js";

export type Row = Record<string, unknown>;

export interface Connection {
  query(text: string, values: readonly Value[]): Awaitable<QueryResult>;
}

/** The part of a dialect that every statement needs. */
export interface Spelling {
  /** Milliseconds since 1970. */
  readonly now: Sql;
  table(name: TableName): Sql;
  /** A hint to follow a table's name. The index of ids is named `primary`. */
  index(table: TableName, name: string): Sql;
  /** Reads a 64-bit integer as text, whatever the driver's settings. */
  asText(expression: string): string;
}

const tablesByDialect = new WeakMap<Spelling, Record<TableName, Sql>>();

/** Runs statements on one connection. A dialect's own routines need no more. */
export abstract class Queries {
  readonly t: Record<TableName, Sql>;
  /** What workers should hear of once this is committed. */
  readonly hints = new Set<Hint>();
  /** An insert of jobs must store nothing, and throw, unless the store has this name. */
  requiredStore: string | undefined;

  constructor(
    readonly dialect: Spelling,
    private readonly connection: Connection,
  ) {
    const known = tablesByDialect.get(dialect);
    this.t =
      known ?? (Object.fromEntries(tableNames.map((name) => [name, dialect.table(name)])) as Record<TableName, Sql>);
    if (!known) tablesByDialect.set(dialect, this.t);
  }

  abstract get inCallersTransaction(): boolean;

  query({ text, values }: Sql): Flow<QueryResult> {
    return wait(this.connection.query(text, values));
  }

  *all(statement: Sql): Flow<Row[]> {
    return (yield* this.query(statement)).rows;
  }

  *first(statement: Sql): Flow<Row | undefined> {
    return (yield* this.query(statement)).rows[0];
  }

  *run(statement: Sql): Flow<number> {
    return (yield* this.query(statement)).changes ?? 0;
  }

  /** The `id` column of each row. */
  *ids(statement: Sql): Flow<string[]> {
    return (yield* this.all(statement)).map((row) => String(row.id));
  }

  *now(): Flow<number> {
    return Number((yield* this.first(sql`select ${this.dialect.now} as now_ms`))?.now_ms);
  }

  /** Selects `t.id` without losing digits. Order by `t.id`, since a bare `id` would then mean the text. */
  get id(): Sql {
    return raw(`${this.dialect.asText("t.id")} as id`);
  }

  /** The table as `t`, read through the index named. */
  via(table: TableName, index: string): Sql {
    return sql`${this.t[table]} as t ${this.dialect.index(table, index)}`;
  }
}
