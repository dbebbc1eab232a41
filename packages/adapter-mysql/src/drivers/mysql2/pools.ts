import { setTimeout as sleep } from "node:timers/promises";
import { ValidationError } from "@strandwork/core";
import { createdByKnex, driverPoolOf, eitherSource, type KnexLike } from "@strandwork/sql";
import mysql from "mysql2";
import { borrowFrom, dedicatedLoan, ignore, type Loan, loanOf, sever } from "./loans.js";
import type { Core } from "./statements.js";
import { declinesWay } from "./url.js";

/** Where mysql2's connections come from. */
export interface ConnectionSource {
  readonly size: number;
  pooled(): Promise<Loan>;
  dedicated(): Promise<Loan>;
  close(): Promise<void>;
}

const takeFrom = (pool: mysql.Pool) =>
  new Promise<Loan>((resolve, reject) => {
    pool.getConnection((error, connection) =>
      error ? reject(error) : resolve(loanOf(connection, (broken) => broken || connection.release())),
    );
  });

/** Connects as the pool does, with the listeners in which an application may set a role. */
function connectBeside(pool: mysql.Pool, config: object): Promise<Loan> {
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
      () => dedicatedLoan(connection),
      (error) => {
        sever(connection);
        throw error;
      },
    );
}

/** `given` has callbacks or promises. */
export function poolSource(given: mysql.Pool & { pool?: mysql.Pool }, field = "pool"): ConnectionSource {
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

function ownPoolSource(config: mysql.ConnectionOptions, connectionLimit: number): ConnectionSource {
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
    pooled: () => takeFrom(pool),
    async close() {
      // The server may have gone silent.
      setTimeout(() => connections.forEach(sever), 1000).unref();
      ending ??= Promise.race([new Promise((resolve) => pool.end(resolve)), sleep(1000, undefined, { ref: false })]);
      await ending;
    },
  };
}

export function urlSource(configs: mysql.ConnectionOptions[], size: number): ConnectionSource {
  const sources = configs.map((config) => ownPoolSource(config, size));
  return eitherSource(sources, size, declinesWay);
}

export function knexSource(given: KnexLike): ConnectionSource {
  const pool = driverPoolOf<mysql.Pool>(given);
  if (pool) return poolSource(pool, "knex");
  const knex = given.client;
  const size = knex.pool?.max ?? 10;
  async function take(): Promise<Loan> {
    const connection: Core = await knex.acquireConnection();
    return loanOf(connection, (broken) => {
      if (broken) connection.__knex__disposed = true;
      knex.releaseConnection(connection);
    });
  }
  return {
    size,
    pooled: () => borrowFrom(size, take),
    dedicated: async () => dedicatedLoan(await createdByKnex(given)),
    close: async () => {},
  };
}
