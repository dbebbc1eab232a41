import {
  type AdoptedTransaction,
  adoptKnex,
  checkKnex,
  isKnex,
  notATransaction,
  type QueryResult,
} from "@strandwork/sql";
import type mysql from "mysql2";

/** mysql2's callback connection, with the parts that its types leave out. */
export type Core = mysql.Connection & {
  stream?: { destroy(error: Error): void };
  /** Kept by recent versions, from the last reply that was no error. */
  serverStatus?: number;
  /** The statement in flight. */
  _command?: unknown;
  /** Whether it has gone back to its pool. */
  _released?: boolean;
  __knex__disposed?: unknown;
};

const uncast: mysql.TypeCast = (_, next) => next();

function resultOf(sql: string, answer: unknown): QueryResult {
  if (Array.isArray(answer)) return { rows: answer };
  const { affectedRows, insertId, info } = answer as mysql.ResultSetHeader;
  // Without the FOUND_ROWS flag, an update counts only the rows that it changed. Its message begins with those matched.
  const matched = sql.startsWith("update") ? /\d+/.exec(info)?.[0] : undefined;
  return { rows: [], changes: Math.max(affectedRows, Number(matched ?? 0)), insertId };
}

/** `onQueued` gets mysql2's command. */
export function query(connection: Core, sql: string, onQueued?: (command: mysql.Query) => void): Promise<QueryResult> {
  // Only a function overrides a connection's function, and it costs a call for every cell.
  const typeCast = typeof connection.config.typeCast === "function" ? uncast : true;
  return new Promise((resolve, reject) => {
    // Spelled out, since an application's connection may have other defaults.
    const command = connection.query({ sql, rowsAsArray: false, nestTables: false, typeCast }, (error, answer) =>
      error ? reject(error) : resolve(resultOf(sql, answer)),
    );
    onQueued?.(command);
  });
}

export const [inTransaction, autocommit] = [1, 2];

const doNothing = "do 0";

/** The flags that the server sends with every reply but an error. */
export const statusOf = (connection: Core) =>
  new Promise<number>((resolve, reject) => {
    connection.query<mysql.ResultSetHeader>(doNothing, (error, result) =>
      error ? reject(error) : resolve(result.serverStatus),
    );
  });

const commitsAtOnce = (status: number) => (status & (inTransaction | autocommit)) === autocommit;
const hasNone = (status: number) => !(status & inTransaction);
const refusal = () => notATransaction("this connection is in no transaction");

/**
 * Asks for the status and queues the statement at once, so that it keeps its place ahead of the caller's `commit`.
 * If there proves to be no transaction, the statement is emptied before its turn comes.
 */
async function queryIfInTransaction(
  connection: Core,
  sql: string,
  refuses: (status: number) => boolean,
): Promise<QueryResult> {
  let refused = false;
  const question = connection.query(doNothing, () => {});
  const result = await query(connection, sql, (command) =>
    question.once("end", () => {
      refused = refuses(connection.serverStatus as number);
      if (refused) command.sql = doNothing;
    }),
  );
  if (refused) throw refusal();
  return result;
}

/** Refuses to write through a connection that is in no transaction, where each statement would commit at once. */
function adoptConnection(connection: Core, refuses = commitsAtOnce): AdoptedTransaction {
  let asked = false;
  async function send(sql: string) {
    if (connection._released) throw notATransaction("this connection has gone back to its pool");
    // The status is not updated by the deadlock that ends a transaction, nor by a `rollback` that is still queued.
    const doubtful = !asked || Boolean(connection._command);
    asked = true;
    if ((connection.serverStatus ?? 0) & inTransaction)
      return doubtful ? queryIfInTransaction(connection, sql, refuses) : query(connection, sql);
    const knownOpen = !doubtful && connection.serverStatus === undefined;
    if (!knownOpen && refuses(await statusOf(connection))) throw refusal();
    return query(connection, sql);
  }
  // A setting writes nothing, and must be put back even if the transaction has ended.
  return {
    identity: connection,
    guarded: true,
    query: (sql) => (sql.startsWith("set ") ? query(connection, sql) : send(sql)),
  };
}

/** A handler's connection has autocommit off, so once its transaction has ended a statement would begin another. */
export const adoptLent = (connection: Core) => adoptConnection(connection, hasNone);

const isCore = (value: unknown): value is Core => typeof (value as Core | undefined)?.promise === "function";

export function adoptMysql2(tx: { connection?: unknown; getConnection?: unknown }): AdoptedTransaction | undefined {
  if (isKnex(tx)) {
    checkKnex(tx, "tx", "mysql2");
    return adoptKnex(tx, adoptConnection);
  }
  if (tx.getConnection) throw notATransaction("this is a pool");
  const core = [tx, tx.connection].find(isCore);
  return core && adoptConnection(core);
}
