import { storedName, tableNames } from "@strandwork/sql";
import type { SqliteConnection } from "./connection.js";

/**
 * Keeps the planner's statistics off the queue's tables. An `ANALYZE` while the queue is nearly empty makes SQLite read
 * a whole table to find a few ids, however large it has grown since, and no hint can forbid that.
 */
export class StatisticsGuard {
  readonly #tables: string;
  /** A connection loads statistics only along with the schema. */
  readonly #checkedAt = new WeakMap<object, unknown>();

  constructor(tablePrefix: string) {
    this.#tables = tableNames.map((name) => `'${tablePrefix}${storedName(name)}'`).join(", ");
  }

  /** The connection must hold the write lock. */
  clear(connection: SqliteConnection): void {
    const version = connection.query("pragma schema_version").rows[0]?.schema_version;
    if (this.#checkedAt.get(connection.handle) === version) return;
    const { rows } = connection.query("select name from sqlite_schema where name in ('sqlite_stat1', 'sqlite_stat4')");
    for (const { name } of rows) connection.query(`delete from ${name} where tbl in (${this.#tables})`);
    // This measures nothing: it is SQLite's way to load the statistics again.
    if (rows.length) connection.query("analyze sqlite_schema");
    this.#checkedAt.set(connection.handle, version);
  }
}
