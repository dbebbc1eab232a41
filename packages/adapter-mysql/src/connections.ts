import { setTimeout as sleep } from "node:timers/promises";
import { ValidationError } from "@strandwork/core";
import { answered, createdByKnex, driverPoolOf, type KnexLike, type Link, type LinkSource } from "@strandwork/sql";
import mysql from "mysql2";
import { inline } from "./literals.js";
import { despiteSettings } from "./settings.js";
import { autocommit, type Core, inTransaction, query, rollback, statusOf } from "./statements.js";

const ignore = () => {};

/** How many milliseconds a connection has to answer a statement that waits for nothing. */
const checkLimit = 5000;

function sever(connection: Core) {
  connection.destroy();
  // With an error, or a statement that is in flight would never settle.
  connection.stream?.destroy(new Error("Connection lost: it was closed by the queue"));
}

function linkOf(connection: Core, giveBack: (broken: boolean) => void): Link {
  // A connection that breaks while on loan emits an error, which would otherwise end the process.
  connection.on("error", ignore);
  const send = (sql: string) => query(connection, sql);
  return {
    get handle() {
      return connection.promise();
    },
    query: (text, values) => despiteSettings(send, inline(text, values)),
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

export const connectTo = (config: mysql.ConnectionOptions) => dedicatedLink(mysql.createConnection({ ...config }));

/**
 * On a connection with autocommit off, or that came back to its pool inside a transaction, a write would be
 * acknowledged and never committed. Autocommit is switched on for the length of the loan.
 */
async function committing(connection: Core, link: Link): Promise<Link> {
  const status = await statusOf(connection);
  if (status & inTransaction) await link.query(rollback, []);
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

/** Connects as the pool does, with the listeners in which an application may set a role. */
function connectBeside(pool: mysql.Pool, config: object): Promise<Link> {
  const Connection = mysql.Connection as unknown as new (options: { config: object }) => Core;
  // A connection writes to its configuration, so it gets a copy. knex hides the password from a plainer one.
  const connection = new Connection({
    config: Object.create(Object.getPrototypeOf(config), Object.getOwnPropertyDescriptors(config)),
  });
  return new Promise<Core>((resolve, reject) => {
    connection.on("error", reject).connect((error) => (error ? reject(error) : resolve(connection)));
  })
    .then(() => pool.emit("connection", connection))
    .then(
      () => dedicatedLink(connection),
      (error) => {
        sever(connection);
        throw error;
      },
    );
}

/** `given` has callbacks or promises. */
export function poolSource(given: mysql.Pool & { pool?: mysql.Pool }, field = "pool"): LinkSource {
  const pool = given.pool ?? given;
  const { connectionLimit, connectionConfig } = (pool.config ?? {}) as {
    connectionLimit?: number;
    connectionConfig?: object;
  };
  // A cluster may answer from a replica, and does not say where its primary is.
  if (!connectionConfig)
    throw new ValidationError(
      field,
      "needs a pool from mysql2's createPool; in place of a PoolCluster, give a pool of the primary",
    );
  const size = connectionLimit || 10;
  return {
    size,
    pooled: () => borrowFrom(size, () => takeFrom(pool)),
    dedicated: () => connectBeside(pool, connectionConfig),
    close: async () => {},
  };
}

export function urlSource(config: mysql.ConnectionOptions, connectionLimit: number): LinkSource {
  const pool = mysql.createPool({ ...config, connectionLimit, enableKeepAlive: true, trace: false });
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

export function knexSource(given: KnexLike): LinkSource {
  const pool = driverPoolOf<mysql.Pool>(given);
  if (pool) return poolSource(pool, "knex");
  const knex = given.client;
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
    dedicated: async () => dedicatedLink(await createdByKnex(given)),
    close: async () => {},
  };
}
