import type { Awaitable } from "@strandwork/core/backend";
import type { QueryResult } from "../driver.js";
import type { Row } from "../statements/queries.js";
import { exactId, fromInt64, type OrmTransaction } from "./orm-transaction.js";
import { hasEndedError } from "./query-transaction.js";

type Callback<T> = (error: Error | null, answer: T) => void;
type Send<Connection> = (connection: Connection, text: string, values: unknown[]) => Awaitable<QueryResult>;

const onPostgres: Send<{ query(text: string, values: unknown[]): Promise<QueryResult> }> = (client, text, values) =>
  client.query(text, values);

type MysqlAnswer = Row[] | { insertId: unknown };

interface MysqlConnection {
  query(request: object, callback?: Callback<MysqlAnswer>): Promise<MysqlAnswer>;
}

/** mysql2 and mysql take a callback, and mariadb gives a promise. */
const onMysql: Send<MysqlConnection> = async (connection, sql) => {
  const typeCast = (_: unknown, next: () => unknown) => next();
  const request = { sql, rowsAsArray: false, nestTables: false, typeCast };
  const answer = await ("serverVersion" in connection
    ? connection.query({ ...request, nestTables: undefined, metaAsArray: false })
    : new Promise<MysqlAnswer>((resolve, reject) => {
        connection.query(request, (error, answer) => (error ? reject(error) : resolve(answer)));
      }));
  if (!Array.isArray(answer)) return { rows: [], insertId: exactId(answer.insertId) };
  for (const row of answer) {
    for (const [name, value] of Object.entries(row)) if (typeof value === "bigint") row[name] = fromInt64(value);
  }
  return { rows: answer };
};

interface BetterSqlite3 {
  prepare(text: string): {
    reader: boolean;
    all(values: unknown[]): Row[];
    run(values: unknown[]): { lastInsertRowid: number | bigint };
    safeIntegers(on: boolean): unknown;
  };
}

const onBetterSqlite3: Send<BetterSqlite3> = (database, text, values) => {
  const statement = database.prepare(text);
  statement.safeIntegers(!statement.reader);
  if (statement.reader) return { rows: statement.all(values) };
  return { rows: [], insertId: statement.run(values).lastInsertRowid };
};

type Sqlite3 = Record<"all" | "run", (text: string, values: unknown[], callback: Callback<Row[]>) => void>;

const onSqlite3: Send<Sqlite3> = (database, text, values) =>
  new Promise((resolve, reject) => {
    // Only `run` gives the id of an insert, and only `all` gives rows. Neither can bind a bigint.
    const method = /^\s*insert\b/.test(text) && !/\breturning\b/.test(text) ? "run" : "all";
    const bound = values.map((value) => (typeof value === "bigint" ? String(value) : value));
    database[method](text, bound, function (this: { lastID?: number }, error, rows) {
      if (error) reject(Object.assign(error, { message: error.message.replace(/^SQLITE_\w+: /, "") }));
      else resolve({ rows: rows ?? [], insertId: exactId(this.lastID) });
    });
  });

function senderFor(database: string, connection: object): Send<never> {
  if (database === "SQLite") return "all" in connection ? onSqlite3 : onBetterSqlite3;
  return database === "MySQL" ? onMysql : onPostgres;
}

interface Source {
  library: string;
  database: string;
  connect(): Awaitable<object>;
  /** True from the moment that the ORM decides to commit or roll back. */
  hasEnded(): boolean;
}

/**
 * Sends statements on the driver's connection beneath an ORM's transaction, so that the ORM rewrites neither them, nor
 * their rows, nor their errors.
 */
export const overConnection = ({ library, database, connect, hasEnded }: Source): OrmTransaction => ({
  database,
  async query(text, values) {
    // An ORM may answer for an ended transaction with a new connection.
    if (hasEnded()) throw hasEndedError(library);
    const connection = await connect();
    // Nothing waits between this check and the statement, which so cannot come after a rollback and commit by itself.
    if (hasEnded()) throw hasEndedError(library);
    return senderFor(database, connection)(connection as never, text, values);
  },
});
