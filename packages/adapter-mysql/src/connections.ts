import { setTimeout as sleep } from "node:timers/promises";
import {
  answered,
  type KnexLike,
  type Link,
  type LinkSource,
  notATransaction,
  type Result,
  type Row,
  type Value,
} from "@strandwork/sql";
import mysql from "mysql2";
import { inline } from "./literals.js";

/** mysql2's callback connection, with the parts that its types leave out. */
export type Core = mysql.Connection & {
  stream?: { destroy(): void };
  serverStatus?: number;
  __knex__disposed?: unknown;
};

const ignore = () => {};

/** How many milliseconds a connection has to answer a statement that waits for nothing. */
const checkLimit = 5000;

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

const uncast: mysql.TypeCast = (_, next) => next();

export function query(connection: Core, sql: string): Promise<Result> {
  // Only a function overrides a connection's function, and it costs a call for every cell.
  const typeCast = typeof connection.config.typeCast === "function" ? uncast : true;
  return new Promise((resolve, reject) => {
    // Spelled out, since an application's connection may have other defaults.
    connection.query({ sql, rowsAsArray: false, nestTables: false, typeCast }, (error, result) => {
      if (error) return reject(error);
      if (Array.isArray(result)) return resolve({ rows: decoded(result as Row[]) });
      const { affectedRows, insertId } = result as mysql.ResultSetHeader;
      resolve({ rows: [], changes: affectedRows, insertId });
    });
  });
}

const [inTransaction, autocommit] = [1, 2];

/** The flags that the server sends with every reply. */
const statusOf = (connection: Core) =>
  new Promise<number>((resolve, reject) => {
    connection.query<mysql.ResultSetHeader>("do 0", (error, result) =>
      error ? reject(error) : resolve(result.serverStatus),
    );
  });

const commitsAtOnce = (status: number) => (status & (inTransaction | autocommit)) === autocommit;

/** Refuses to write through a connection that is in no transaction, where each statement would commit at once. */
export function callersConnection(connection: Core) {
  let checked = false;
  return {
    async query(text: string, values: readonly Value[]) {
      // Recent versions of mysql2 keep the last reply's status, which saves asking.
      checked ||= Boolean((connection.serverStatus ?? 0) & inTransaction) || !commitsAtOnce(await statusOf(connection));
      if (!checked) throw notATransaction("this connection is in no transaction");
      return query(connection, inline(text, values));
    },
  };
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

/**
 * On a connection with autocommit off, or that came back to its pool inside a transaction, a write would be
 * acknowledged and never committed. Autocommit is switched on for the length of the loan.
 */
async function committing(connection: Core, link: Link): Promise<Link> {
  const status = await statusOf(connection);
  if (status & inTransaction) await link.query("rollback", []);
  if (status & autocommit) return link;
  await link.query("set autocommit = 1", []);
  return {
    ...link,
    release(broken) {
      if (broken) return link.release(true);
      answered(link.query("set autocommit = 0", []), checkLimit).then(
        () => link.release(false),
        () => link.release(true),
      );
    },
  };
}

/** Borrows from an application's pool, passing over connections that have died in it. */
async function borrowFrom(size: number, take: () => Promise<[Core, Link]>): Promise<Link> {
  for (let tries = 0; ; tries++) {
    const [connection, link] = await take();
    try {
      return await answered(committing(connection, link), checkLimit);
    } catch (error) {
      link.release(true);
      if (tries >= size) throw error;
    }
  }
}

const takeFrom = (pool: mysql.Pool) =>
  new Promise<[Core, Link]>((resolve, reject) => {
    pool.getConnection((error, connection) =>
      error ? reject(error) : resolve([connection, linkOf(connection, (broken) => broken || connection.release())]),
    );
  });

export function poolSource(pool: mysql.Pool): LinkSource {
  const { connectionLimit, connectionConfig } = pool.config as { connectionLimit: number; connectionConfig: object };
  const Connection = mysql.Connection as unknown as new (options: { config: object }) => Core;
  const size = connectionLimit || 10;
  return {
    size,
    pooled: () => borrowFrom(size, () => takeFrom(pool)),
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
    pooled: async () => (await takeFrom(pool))[1],
    async close() {
      // The server may have gone silent.
      setTimeout(() => connections.forEach(sever), 1000).unref();
      ending ??= Promise.race([new Promise((resolve) => pool.end(resolve)), sleep(1000, undefined, { ref: false })]);
      await ending;
    },
  };
}

export function knexSource({ client: knex }: KnexLike): LinkSource {
  const size = knex.pool?.max ?? 10;
  async function take(): Promise<[Core, Link]> {
    const connection: Core = await knex.acquireConnection();
    const link = linkOf(connection, (broken) => {
      if (broken) connection.__knex__disposed = true;
      knex.releaseConnection(connection);
    });
    return [connection, link];
  }
  return {
    size,
    pooled: () => borrowFrom(size, take),
    dedicated: async () => dedicatedLink(await knex.acquireRawConnection()),
    close: async () => {},
  };
}
