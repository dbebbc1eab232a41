import { fromDrizzle, fromKysely } from "@strandwork/adapter-postgres";
import Database from "better-sqlite3";
import { drizzle as drizzleMysql } from "drizzle-orm/mysql2";
import { drizzle as drizzlePg } from "drizzle-orm/node-postgres";
import { drizzle as drizzlePostgresJs } from "drizzle-orm/postgres-js";
import knex from "knex";
import { CamelCasePlugin, Kysely, MysqlDialect, PostgresDialect, SqliteDialect, sql } from "kysely";
import mysql from "mysql2";
import pg from "pg";
import postgresJs from "postgres";

const path = (url) => url.slice("sqlite:".length);

export function openKnex(name, url, more = {}) {
  if (name === "sqlite")
    return knex({ client: "better-sqlite3", connection: { filename: path(url) }, useNullAsDefault: true, ...more });
  return knex({ client: name === "postgres" ? "pg" : "mysql2", connection: url, ...more });
}

export async function bracket(execute, tx, work) {
  await execute("begin");
  try {
    const result = await work(tx, execute);
    await execute("commit");
    return result;
  } catch (error) {
    await execute("rollback");
    throw error;
  }
}

const byHand = (execute, tx, close) => ({ transaction: (work) => bracket(execute, tx, work), close });

async function pgClient(url, wrap = (client) => client) {
  const client = await new pg.Client(url).connect();
  return byHand(
    (text) => client.query(text),
    wrap(client),
    () => client.end(),
  );
}

function mysqlConnection(url, wrap) {
  const connection = mysql.createConnection(url).promise();
  return byHand(
    (text) => connection.query(text),
    wrap(connection),
    () => connection.end(),
  );
}

function sqliteDatabase(url, wrap = (database) => database) {
  const database = new Database(path(url));
  return byHand(
    (text) => database.exec(text),
    wrap(database),
    () => database.close(),
  );
}

const withKnex = (name) => (url) => {
  const db = openKnex(name, url);
  return {
    transaction: (work) => db.transaction((trx) => work(trx, (text) => trx.raw(text))),
    close: () => db.destroy(),
  };
};

function withKysely(dialect) {
  const db = new Kysely({ dialect, plugins: [new CamelCasePlugin()] });
  return {
    transaction: (work) =>
      db.transaction().execute((trx) => work(fromKysely(trx), (text) => sql.raw(text).execute(trx))),
    close: () => db.destroy(),
  };
}

const withDrizzle = (db) => ({
  transaction: (work) => db.transaction((tx) => work(fromDrizzle(tx), (text) => tx.execute(text))),
  close: () => db.$client.end(),
});

/** Options that would garble the queue's values and rows, if it depended on them. */
export const awkwardOptions = {
  transform: { ...postgresJs.camel, row: (row) => ({ ...row, changed: true }) },
  types: { text: { to: 25, from: [25, 23, 20, 16], serialize: (text) => `<${text}>`, parse: (text) => `[${text}]` } },
  prepare: false,
  fetch_types: false,
  max: 1,
};

function withPostgresJs(url, transaction) {
  const db = postgresJs(url, awkwardOptions);
  return {
    transaction: (work) => transaction(db, (tx) => work(tx, (text) => tx.unsafe(text))),
    close: () => db.end(),
  };
}

async function reserved(db, work) {
  const connection = await db.reserve();
  return bracket((text) => connection.unsafe(text), connection, work).finally(() => connection.release());
}

const onMysql = {
  "mysql2 with callbacks": (url) => mysqlConnection(url, ({ connection }) => connection),
  "mysql2 with promises": (url) => mysqlConnection(url, (connection) => connection),
  knex: withKnex("mysql"),
  Kysely: (url) => withKysely(new MysqlDialect({ pool: mysql.createPool(url) })),
  Drizzle: (url) => withDrizzle(drizzleMysql(mysql.createPool(url).promise())),
  "the query shape": (url) =>
    mysqlConnection(url, (connection) => ({
      async query(text, values) {
        const [result] = await connection.query(text, values);
        return { rows: Array.isArray(result) ? result : [] };
      },
    })),
};

/** By database and library: opens `{ transaction(work), close() }`, where `work` gets `tx` and a way to run SQL in it. */
export const libraries = {
  postgres: {
    pg: pgClient,
    knex: withKnex("postgres"),
    Kysely: (url) => withKysely(new PostgresDialect({ pool: new pg.Pool({ connectionString: url }) })),
    Drizzle: (url) => withDrizzle(drizzlePg(url)),
    "postgres.js": (url) => withPostgresJs(url, (db, work) => db.begin(work)),
    "a savepoint of postgres.js": (url) => withPostgresJs(url, (db, work) => db.begin((tx) => tx.savepoint(work))),
    "a reserved connection of postgres.js": (url) => withPostgresJs(url, reserved),
    "Drizzle on postgres.js": (url) => withDrizzle(drizzlePostgresJs(url)),
    "the query shape": (url) => pgClient(url, (client) => ({ query: (text, values) => client.query(text, values) })),
  },
  mysql: onMysql,
  mariadb: onMysql,
  sqlite: {
    "better-sqlite3": sqliteDatabase,
    knex: withKnex("sqlite"),
    Kysely: (url) => withKysely(new SqliteDialect({ database: new Database(path(url)) })),
    "the query shape": (url) =>
      sqliteDatabase(url, (database) => ({
        async query(text, values) {
          const statement = database.prepare(text);
          if (statement.reader) return { rows: statement.all(values) };
          statement.run(values);
          return { rows: [] };
        },
      })),
  },
};
