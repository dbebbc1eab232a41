import mysql from "mysql2/promise";
import pg from "pg";

/** A connection that stays open, with `query` and `end`. */
export const connect = (url) =>
  url.startsWith("postgres") ? new pg.Client(url).connect() : mysql.createConnection(url);
