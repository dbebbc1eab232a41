import Database from "better-sqlite3";
import mysql from "mysql2";
import pg from "pg";
import { backendFor } from "../../../examples/backend.js";

const [url, fatal, nth = 1] = process.argv.slice(2);
const sqliteStatement = Object.getPrototypeOf(new Database(":memory:").prepare("select 1"));
let matches = 0;

// Dies in place of sending the nth statement that matches.
for (const [prototype, method] of [
  [pg.Client.prototype, "query"],
  [mysql.Connection.prototype, "query"],
  [sqliteStatement, "run"],
  [sqliteStatement, "all"],
]) {
  const original = prototype[method];
  prototype[method] = function (...args) {
    const text = this.source ?? args[0].sql ?? args[0].text ?? args[0];
    if (new RegExp(fatal).test(text) && ++matches === Number(nth)) process.kill(process.pid, "SIGKILL");
    return original.apply(this, args);
  };
}

const backend = backendFor(url);
await backend.migrate();
await backend.close();
