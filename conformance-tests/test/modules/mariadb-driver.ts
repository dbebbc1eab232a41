import { type Connection, createConnection, createPool, type PoolConfig, type SqlError } from "mariadb";
import type { Driver, QueryResult } from "strandwork/sql";

async function query(connection: Connection, text: string): Promise<QueryResult> {
  const answer = await connection.query(text);
  if (Array.isArray(answer)) return { rows: answer };
  return { rows: [], changes: answer.affectedRows, insertId: answer.insertId };
}

export function mariadbDriver(config: PoolConfig): Driver<Connection> {
  const pool = createPool({ ...config, connectionLimit: 10, minimumIdle: 1 });
  return {
    name: "mariadb",
    size: 10,
    async acquire({ dedicated }) {
      const connection = await (dedicated ? createConnection(config) : pool.getConnection());
      // Without a listener, a connection that breaks would end the process.
      if (dedicated) connection.on("error", () => {});
      return connection;
    },
    query,
    release(connection, broken) {
      if (broken) connection.destroy();
      // This gives a pooled connection back, and closes a dedicated one.
      else connection.end().catch(() => {});
    },
    adopt(tx) {
      if (!("beginTransaction" in tx && "importFile" in tx)) return undefined;
      return { query: (text) => query(tx as Connection, text) };
    },
    errorCode(error) {
      const { errno, fatal } = error as SqlError;
      // The connector numbers its own errors from 45000.
      return fatal || errno >= 45_000 ? undefined : errno;
    },
    close: () => pool.end(),
  };
}
