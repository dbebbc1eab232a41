import { fromDrizzle, fromKysely } from "@strandwork/adapter-postgres";
import Database from "better-sqlite3";
import { drizzle as drizzleMysql } from "drizzle-orm/mysql2";
import { drizzle as drizzlePg } from "drizzle-orm/node-postgres";
import { Kysely, MysqlDialect, PostgresDialect, SqliteDialect, sql } from "kysely";
import mysql from "mysql2";
import pg from "pg";
import { describe } from "vitest";
import { bracket, openKnex } from "../adapters/libraries.js";
import { onePerAdapter } from "../support/databases.js";
import { defineNeighbourTests } from "./neighbours.js";

/** As pg, mysql2 or better-sqlite3 gives them. */
const rowsOf = (name, answer) => (name === "postgres" ? answer.rows : name === "sqlite" ? answer : answer[0]);

describe("Kysely", () =>
  defineNeighbourTests({
    wrap: fromKysely,
    open(name, url) {
      const dialect =
        name === "postgres"
          ? new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) })
          : name === "sqlite"
            ? new SqliteDialect({ database: new Database(url.slice("sqlite:".length)) })
            : new MysqlDialect({ pool: mysql.createPool(url) });
      const db = new Kysely({ dialect });
      return {
        roots: [db],
        transaction: (work) => db.transaction().execute(work),
        execute: async (trx, text) => (await sql.raw(text).execute(trx)).rows,
        close: () => db.destroy(),
      };
    },
  }));

// On SQLite its transactions are synchronous.
const servers = onePerAdapter.filter(({ name }) => name !== "sqlite");

describe.runIf(servers.length)("Drizzle", () =>
  defineNeighbourTests({
    wrap: fromDrizzle,
    databases: servers,
    open(name, url) {
      const db = name === "postgres" ? drizzlePg(url) : drizzleMysql(mysql.createPool(url).promise());
      return {
        roots: [db],
        transaction: (work) => db.transaction(work),
        nested: (tx, work) => tx.transaction(work),
        execute: async (tx, text) => rowsOf(name, await tx.execute(text)),
        close: () => db.$client.end(),
      };
    },
  }),
);

describe("knex", () =>
  defineNeighbourTests({
    wrap: (trx) => trx,
    open(name, url) {
      const db = openKnex(name, url);
      return {
        roots: [db],
        needsNoWrapper: true,
        transaction: (work) => db.transaction(work),
        nested: (trx, work) => trx.transaction(work),
        execute: async (trx, text) => rowsOf(name, await trx.raw(text)),
        close: () => db.destroy(),
      };
    },
  }));

describe.runIf(servers.length)("a driver's connection", () =>
  defineNeighbourTests({
    wrap: (connection) => connection,
    databases: servers,
    open(name, url) {
      const pool = name === "postgres" ? new pg.Pool({ connectionString: url }) : mysql.createPool(url).promise();
      return {
        roots: [pool],
        needsNoWrapper: true,
        async transaction(work) {
          const connection = await (name === "postgres" ? pool.connect() : pool.getConnection());
          return bracket((text) => connection.query(text), connection, work).finally(() => connection.release());
        },
        execute: async (connection, text) => rowsOf(name, await connection.query(text)),
        close: () => pool.end(),
      };
    },
  }),
);
