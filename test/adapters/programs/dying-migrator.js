import Database from "better-sqlite3";
import mysql from "mysql2";
import pg from "pg";
import { backendFor } from "../../../examples/backend.js";

const [url, fatal] = process.argv.slice(2);

// Dies in place of sending the statement that matches.
for (const [prototype, method] of [
  [pg.Client.prototype, "query"],
  [mysql.Connection.prototype, "query"],
  [Database.prototype, "prepare"],
]) {
  const original = prototype[method];
  prototype[method] = function (statement, ...rest) {
    if (new RegExp(fatal).test(statement.sql ?? statement.text ?? statement)) process.kill(process.pid, "SIGKILL");
    return original.call(this, statement, ...rest);
  };
}

const backend = backendFor(url);
await backend.migrate();
await backend.close();
