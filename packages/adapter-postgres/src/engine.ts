import type { Socket } from "node:net";
import {
  adoptKnex,
  asQueryTransaction,
  checkKnex,
  type Engine,
  type HandlerBracket,
  isKnex,
  notATransaction,
  type Row,
  raw,
  resultOf,
  type Session,
  type Trouble,
} from "@strandwork/sql";
import type pg from "pg";
import { lacksTcpUserTimeout } from "./diagnose.js";
import type { PostgresDialect } from "./dialect.js";
import { plannerSettings } from "./functions.js";
import { callersConnection, driverErrors, knowsStatus, numbered } from "./statements.js";

const troubles: Record<string, Trouble> = {
  "40001": "conflict",
  "40P01": "conflict",
  "55P03": "locked",
  "25P01": "ended",
  "3B001": "ended", // no such savepoint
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

function bounds(dialect: PostgresDialect, stall: number): string {
  const idle = `set local idle_in_transaction_session_timeout = ${stall}`;
  return lacksTcpUserTimeout.has(dialect) ? idle : `${idle}; set local tcp_user_timeout = ${Math.max(stall, 5000)}`;
}

function commit(dialect: PostgresDialect, db: Session): string {
  const signal = dialect.notify(db);
  return signal ? `select ${signal}; commit` : "commit";
}

const microseconds = (time: string) => `(extract(epoch from ${time}) * 1000000)::bigint::text`;

/** A transaction is known by its server process and the moment at which it began. */
function handlerBracket(dialect: PostgresDialect, stall: number): HandlerBracket {
  let mark: Row | undefined;
  return {
    begin: [],
    commit: (db) => commit(dialect, db),
    restore: [],
    *open(db) {
      // Read in a transaction of its own, since after a read or a savepoint the handler could not set an isolation
      // level. Transactions that begin in one message begin at the same moment, and a pooler keeps them on one process.
      const read = `select pg_backend_pid()::text as pid, ${microseconds("now()")} as began`;
      mark = yield* db.first(
        raw(`begin isolation level read committed; ${read}; commit; begin; ${bounds(dialect, stall)}`),
      );
    },
    *isOpen(db) {
      return (yield* db.first(raw(`select ${microseconds("now()")} as began`)))?.began === mark?.began;
    },
    *terminate(db) {
      // A role that a pool's hook has set may have no right to end a process of the user who logged in.
      yield* db.query(
        raw(`set local role none; select pg_terminate_backend(pid) from pg_stat_activity
        where pid = ${Number(mark?.pid)} and ${microseconds("xact_start")} = '${BigInt(String(mark?.began))}'`),
      );
    },
  };
}

const lockWaits: Record<string, number> = { guarded: 250, impatient: 2 };

export const postgresEngine = (dialect: PostgresDialect): Engine => ({
  bracket(purpose, stall) {
    if (["read", "report", "statement", "aside", "heartbeat"].includes(purpose)) return undefined;
    const begin = ["begin isolation level read committed", bounds(dialect, stall)];
    if (purpose !== "migration") begin.push(onIndexes, `set local lock_timeout = ${lockWaits[purpose] ?? 3000}`);
    if (purpose === "admission") begin.push("set local synchronous_commit = off");
    // A commit that notifies waits for others that do, which is no reason to give up.
    const beforeCommit = purpose === "impatient" ? "set local lock_timeout = 3000; " : "";
    return { begin: [begin.join("; ")], commit: (db) => beforeCommit + commit(dialect, db), restore: [] };
  },
  handlerBracket: (stall) => handlerBracket(dialect, stall),
  rollback: "rollback",
  chains: true,
  insertsWait: false,
  socketOf: (handle) => (handle as { connection: { stream: Socket } }).connection.stream,
  classify,

  adopt(tx) {
    const identity = tx as object;
    if (isKnex(tx)) {
      checkKnex(tx, "tx", "pg");
      return adoptKnex(tx, callersConnection);
    }
    if ("idleCount" in identity) throw notATransaction("this is a pool");
    if ("escapeIdentifier" in identity) {
      const client = identity as pg.Client;
      return { identity, guarded: knowsStatus(client), connection: callersConnection(client) };
    }
    const caller = asQueryTransaction(tx, "a pg client");
    return {
      identity,
      guarded: false,
      connection: { query: (text, values) => resultOf(caller.query(...numbered(text, values))) },
    };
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
