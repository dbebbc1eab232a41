import Database from "better-sqlite3";
import { query } from "../../scripts/servers/query.js";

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
