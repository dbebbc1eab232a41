import { filenameOf } from "@strandwork/adapter-sqlite/url";
import knex from "knex";
import { databaseUrl } from "./connect.js";

/** The application's own knex, on the same database as the queue. */
export const db = databaseUrl.startsWith("sqlite:")
  ? knex({ client: "better-sqlite3", connection: { filename: filenameOf(databaseUrl) }, useNullAsDefault: true })
  : knex({ client: databaseUrl.startsWith("postgres") ? "pg" : "mysql2", connection: databaseUrl });
