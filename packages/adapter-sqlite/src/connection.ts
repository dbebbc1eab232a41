import type { Connection, QueryResult, Row, Value } from "@strandwork/sql";
import type { Database, Statement } from "better-sqlite3";

const connections = new WeakMap<Database, SqliteConnection>();

/** A database with its prepared statements. */
export class SqliteConnection implements Connection {
  readonly #statements = new Map<string, Statement>();

  private constructor(readonly database: Database) {}

  static of(database: Database): SqliteConnection {
    const connection = connections.get(database) ?? new SqliteConnection(database);
    connections.set(database, connection);
    return connection;
  }

  query(text: string, values: readonly Value[] = []): QueryResult {
    const statement = this.#statements.get(text) ?? this.#prepare(text);
    if (statement.reader) return { rows: statement.all(values) as Row[] };
    const { changes, lastInsertRowid } = statement.run(values);
    return { rows: [], changes, insertId: lastInsertRowid };
  }

  rollBack(): void {
    if (this.database.open && this.database.inTransaction) this.query("rollback");
  }

  #prepare(text: string): Statement {
    if (this.#statements.size >= 500) this.#statements.clear();
    const statement = this.database.prepare(text);
    // Reads give ids as text. Only the id of an insert needs all its digits as a number.
    this.#statements.set(text, statement.safeIntegers(!statement.reader));
    return statement;
  }
}
