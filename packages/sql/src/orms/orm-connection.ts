import type { Awaitable } from "@strandwork/core/internal";
import type { QueryResult } from "../driver.js";
import type { Row } from "../statements/queries.js";
import { exactId, type OrmTransaction, withPlainIntegers } from "./orm-transaction.js";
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
  return { rows: withPlainIntegers(answer) };
};

interface BetterSqlite3 {
  prepare(text: string): {
    reader: boolean;
    all(values: unknown[]): Row[];
    run(values: unknown[]): unknown;
    safeIntegers(on: boolean): unknown;
  };
}

const onBetterSqlite3: Send<BetterSqlite3> = (database, text, values) => {
  const statement = database.prepare(text);
  statement.safeIntegers(false);
  if (statement.reader) return { rows: statement.all(values) };
  statement.run(values);
  return { rows: [] };
};

const onSqlite3: Send<{ all(text: string, values: unknown[], callback: Callback<Row[]>): void }> = (
  database,
  text,
  values,
) =>
  new Promise((resolve, reject) => {
    // It cannot bind a bigint.
    const bound = values.map((value) => (typeof value === "bigint" ? String(value) : value));
    database.all(text, bound, (error, rows) => {
      if (error) reject(Object.assign(error, { message: error.message.replace(/^SQLITE_\w+: /, "") }));
      else resolve({ rows });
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
