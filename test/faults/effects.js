import Database from "better-sqlite3";
import mysql from "mysql2/promise";
import pg from "pg";
import { query } from "../../scripts/servers/query.js";
import { until } from "./time.js";

export const fileOf = (url) => (url.startsWith("sqlite:") ? url.slice("sqlite:".length) : undefined);

async function run(url, text) {
  if (!fileOf(url)) return query(url, text);
  const database = new Database(fileOf(url));
  try {
    const statement = database.prepare(text);
    return statement.reader ? statement.all() : statement.run();
  } finally {
    database.close();
  }
}

/** The application's own table. It has no unique key, so that a repeated effect shows as a second row. */
export const createEffects = (url) => run(url, "CREATE TABLE effects (n integer NOT NULL, token varchar(32) NOT NULL)");

export const readEffects = (url) => run(url, "SELECT n, token FROM effects");

export async function addEffect(url, tx, n, token) {
  if (fileOf(url)) return tx.prepare("INSERT INTO effects VALUES (?, ?)").run(n, token);
  return tx.query(`INSERT INTO effects VALUES (${url.startsWith("postgres") ? "$1, $2" : "?, ?"})`, [n, token]);
}

async function connect(url) {
  if (!fileOf(url)) {
    const tx = url.startsWith("postgres") ? new pg.Client(url) : await mysql.createConnection(url);
    await tx.on("error", () => {}).connect();
    return { tx, run: (text) => tx.query(text), close: () => tx.end().catch(() => {}) };
  }
  const tx = new Database(fileOf(url), { timeout: 0 });
  return { tx, run: (text) => tx.exec(text === "begin" ? "begin immediate" : text), close: () => tx.close() };
}

/** Runs `work` in a transaction on a connection of the application's own. Closing that rolls back. */
export async function inOwnTransaction(url, work) {
  const { tx, run, close } = await connect(url);
  try {
    await until(async () => (await run("begin")) ?? true, Infinity);
    await work(tx);
    await run("commit");
  } finally {
    await close();
  }
}
