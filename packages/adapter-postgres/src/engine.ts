import type { Socket } from "node:net";
import {
  asQueryTransaction,
  checkKnex,
  connectionOfKnex,
  type Engine,
  isKnex,
  notATransaction,
  raw,
  resultOf,
  type Trouble,
} from "@strandwork/sql";
import type pg from "pg";
import { callersConnection, connectionOf, driverErrors, numbered } from "./connections.js";
import type { PostgresDialect } from "./dialect.js";
import { plannerSettings } from "./functions.js";

const troubles: Record<string, Trouble> = {
  "40001": "conflict",
  "40P01": "conflict",
  "55P03": "locked",
  "42P01": "schema",
  "3F000": "schema",
  "25006": "unavailable",
  "53100": "unavailable",
  "53200": "unavailable",
  "57014": "unavailable",
};

function classify(error: unknown): Trouble | undefined {
  const { code = "", severity } = Object(error) as { code?: string; severity?: string };
  if (troubles[code]) return troubles[code];
  if (severity === "FATAL" || severity === "PANIC" || /^(08|57P|25P03)/.test(code)) return "connection";
  // An error of the driver's that the server did not send is about the socket.
  return severity === undefined && driverErrors.has(error as object) ? "connection" : undefined;
}

const onIndexes = plannerSettings.map((name) => `set local ${name} = off`).join("; ");

export const postgresEngine = (dialect: PostgresDialect): Engine => ({
  begin(purpose, stall) {
    if (["read", "report", "statement", "aside", "heartbeat"].includes(purpose)) return undefined;
    const bounded = `set local idle_in_transaction_session_timeout = ${stall}; set local tcp_user_timeout = ${Math.max(stall, 5000)}`;
    if (purpose === "user") return [`begin; ${bounded}`];
    const begin = `begin isolation level read committed; ${bounded}`;
    if (purpose === "migration") return [begin];
    // A guarded write soon gives its connection back and tries again, so that it cannot keep others from theirs.
    const waits = `set local lock_timeout = ${purpose === "guarded" ? 250 : 3000}`;
    return [`${begin}; ${onIndexes}; ${waits}${purpose === "admission" ? "; set local synchronous_commit = off" : ""}`];
  },
  commit(db) {
    const signal = dialect.notify(db);
    return signal ? `select ${signal}; commit` : "commit";
  },
  restore: undefined,
  chains: true,
  socketOf: (handle) => (handle as { connection: { stream: Socket } }).connection.stream,
  classify,

  adopt(tx) {
    const identity = tx as object;
    if (isKnex(tx)) {
      checkKnex(tx, "tx", "pg");
      return { identity, connection: connectionOf(connectionOfKnex<pg.ClientBase>(tx)) };
    }
    if ("idleCount" in identity) throw notATransaction("this is a pool");
    if ("escapeIdentifier" in identity) return { identity, connection: callersConnection(identity as pg.Client) };
    const caller = asQueryTransaction(tx, "a pg client");
    return { identity, connection: { query: (text, values) => resultOf(caller.query(...numbered(text, values))) } };
  },
  *savepoint(db, name) {
    try {
      yield* db.query(raw(`savepoint ${name}`));
    } catch (error) {
      throw (error as { code?: string }).code === "25P01"
        ? notATransaction("this connection is in no transaction")
        : error;
    }
  },
  *readsLatest(db) {
    return String((yield* db.first(raw("select current_setting('transaction_isolation') as level")))?.level).startsWith(
      "read ",
    );
  },
  *announce(db) {
    const signal = dialect.notify(db);
    if (signal) yield* db.query(raw(`select ${signal}::text`));
  },
});
