import { setTimeout as sleep } from "node:timers/promises";
import type { KnexLike, Link, LinkSource, Result, Row } from "@strandwork/sql";
import mysql from "mysql2";
import { inline } from "./literals.js";

/** mysql2's callback connection, with the parts that its types leave out. */
export type Core = mysql.Connection & { stream?: { destroy(): void }; __knex__disposed?: unknown };

const ignore = () => {};

/** Text is stored as bytes, and comes back as bytes. */
export function decoded(rows: Row[]): Row[] {
  const columns = Object.keys(rows[0] ?? {});
  for (const row of rows) {
    for (const column of columns) {
      const value = row[column];
      if (value instanceof Uint8Array) row[column] = Buffer.prototype.toString.call(value);
    }
  }
  return rows;
}

export function query(connection: Core, sql: string): Promise<Result> {
  return new Promise((resolve, reject) => {
    // Spelled out, since an application's connection may have other defaults.
    connection.query({ sql, rowsAsArray: false, nestTables: false, typeCast: true }, (error, result) => {
      if (error) return reject(error);
      if (Array.isArray(result)) return resolve({ rows: decoded(result as Row[]) });
      const { affectedRows, insertId } = result as mysql.ResultSetHeader;
      resolve({ rows: [], changes: affectedRows, insertId });
    });
  });
}

function sever(connection: Core) {
  connection.destroy();
  connection.stream?.destroy();
}

function linkOf(connection: Core, giveBack: (broken: boolean) => void): Link {
  // A connection that breaks while on loan emits an error, which would otherwise end the process.
  connection.on("error", ignore);
  return {
    get handle() {
      return connection.promise();
    },
    query: (text, values) => query(connection, inline(text, values)),
    release(broken) {
      if (broken) sever(connection);
      else connection.off("error", ignore);
      giveBack(broken);
    },
  };
}

/** An application's connections may have autocommit off, which would leave a single statement uncommitted. */
async function dedicatedLink(connection: Core): Promise<Link> {
  const link = linkOf(connection, (broken) => {
    if (broken) return;
    connection.on("error", ignore).end(ignore);
    setTimeout(() => sever(connection), 1000).unref();
  });
  await link.query("set autocommit = 1", []).catch((error) => {
    link.release(true);
    throw error;
  });
  return link;
}

export const connectTo = (uri: string) => dedicatedLink(mysql.createConnection({ uri }));

export function poolSource(pool: mysql.Pool): LinkSource {
  const { connectionLimit, connectionConfig } = pool.config as { connectionLimit: number; connectionConfig: object };
  const Connection = mysql.Connection as unknown as new (options: { config: object }) => Core;
  return {
    size: connectionLimit || 10,
    pooled: () =>
      new Promise((resolve, reject) => {
        pool.getConnection((error, connection) =>
          error ? reject(error) : resolve(linkOf(connection, (broken) => broken || connection.release())),
        );
      }),
    // A connection writes to its configuration, so it gets a copy.
    dedicated: () =>
      dedicatedLink(
        new Connection({
          config: Object.assign(Object.create(Object.getPrototypeOf(connectionConfig)), connectionConfig),
        }),
      ),
    close: async () => {},
  };
}

export function urlSource(uri: string, connectionLimit: number): LinkSource {
  const pool = mysql.createPool({ uri, connectionLimit, enableKeepAlive: true, trace: false });
  const connections = new Set<Core>();
  pool.on("connection", (connection: Core) => {
    const forget = () => connections.delete(connection);
    connections.add(connection.on("error", forget).on("end", forget));
    connection.query("set autocommit = 1", ignore);
  });
  let ending: Promise<unknown> | undefined;
  return {
    ...poolSource(pool),
    async close() {
      // The server may have gone silent.
      setTimeout(() => connections.forEach(sever), 1000).unref();
      ending ??= Promise.race([new Promise((resolve) => pool.end(resolve)), sleep(1000, undefined, { ref: false })]);
      await ending;
    },
  };
}

export function knexSource({ client: knex }: KnexLike): LinkSource {
  return {
    size: knex.pool?.max ?? 10,
    async pooled() {
      const connection: Core = await knex.acquireConnection();
      return linkOf(connection, (broken) => {
        if (broken) connection.__knex__disposed = true;
        knex.releaseConnection(connection);
      });
    },
    dedicated: async () => dedicatedLink(await knex.acquireRawConnection()),
    close: async () => {},
  };
}
