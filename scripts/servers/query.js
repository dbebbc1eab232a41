import mysql from "mysql2/promise";
import pg from "pg";

/** Runs one statement on a connection of its own, and gives its rows. */
export async function query(url, text) {
  const isPostgres = url.startsWith("postgres");
  const connection = isPostgres ? await new pg.Client(url).connect() : await mysql.createConnection(url);
  try {
    const result = await connection.query(text);
    return isPostgres ? result.rows : result[0];
  } finally {
    await connection.end();
  }
}

export function withDatabase(url, database) {
  return Object.assign(new URL(url), { pathname: `/${database}` }).href;
}
