import type { Socket } from "node:net";
import { wait } from "@strandwork/core/backend";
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
import { type Core, callersConnection, decoded, query } from "./connections.js";
import { inline } from "./literals.js";

const troubles: Record<number, Trouble> = {
  1020: "conflict", // MariaDB: the row has changed since the snapshot
  1213: "conflict",
  1205: "locked",
  1146: "schema",
  1053: "connection", // shutting down
  1180: "connection", // a commit that failed part of the way
  1927: "connection", // MariaDB: killed
  4031: "connection", // idle for too long
  1114: "unavailable", // full
  1290: "unavailable", // read-only
  1317: "unavailable", // interrupted
  1836: "unavailable",
};

function classify(error: unknown): Trouble | undefined {
  const {
    errno = 0,
    fatal,
    syscall,
    message,
  } = Object(error) as { errno?: number; fatal?: boolean; syscall?: string; message?: string };
  return (
    troubles[errno] ??
    (fatal || syscall || /closed state|Connection lost|Pool is closed/.test(message ?? "") ? "connection" : undefined)
  );
}

const isCore = (value: unknown): value is Core => typeof (value as Core | undefined)?.promise === "function";

/** The server ends a session that is idle for `wait_timeout`, which is the only bound there is on a frozen transaction. */
const limits = ["wait_timeout", "net_write_timeout", "innodb_lock_wait_timeout"];
const saved = limits.map((name) => `@strandwork_${name} = @@session.${name}`).join(", ");

export const mysqlEngine: Engine = {
  begin(purpose, stall) {
    if (["read", "lookup", "report", "statement", "aside", "heartbeat", "migration"].includes(purpose))
      return undefined;
    const seconds = Math.ceil(stall / 1000);
    const bounded = `set ${saved}, session wait_timeout = ${seconds}, session net_write_timeout = ${seconds}`;
    if (purpose === "user") return [bounded, "begin"];
    // Under REPEATABLE READ, every locking read would take gap locks, and keep those of the rows that it passed over.
    return [
      `${bounded}, session innodb_lock_wait_timeout = ${purpose === "guarded" ? 1 : 3}`,
      // The two levels lock alike, and a claim takes only jobs that it has locked and read again.
      `set transaction isolation level read ${purpose === "claim" ? "uncommitted" : "committed"}`,
      "begin",
    ];
  },
  commit: () => "commit",
  restore: `set ${limits.map((name) => `session ${name} = @strandwork_${name}`).join(", ")}`,
  chains: false,
  socketOf: (handle) => (handle as { connection: { stream: Socket } }).connection.stream,
  classify,

  adopt(tx) {
    const given = tx as { connection?: unknown; getConnection?: unknown };
    if (isKnex(tx)) {
      checkKnex(tx, "tx", "mysql2");
      const pending = connectionOfKnex<Core>(tx);
      return {
        identity: given,
        connection: { query: async (text, values) => query(await pending, inline(text, values)) },
      };
    }
    if (given.getConnection) throw notATransaction("this is a pool");
    const core = [given, given.connection].find(isCore);
    if (core) return { identity: core, connection: callersConnection(core) };
    const caller = asQueryTransaction(tx, "a mysql2 connection");
    return {
      identity: caller,
      connection: {
        async query(text, values) {
          const result = await resultOf(caller.query(inline(text, values), []));
          return { ...result, rows: decoded(result.rows) };
        },
      },
    };
  },
  *savepoint(db, name) {
    yield* db.query(raw(`savepoint ${name}`));
    try {
      // Outside a transaction a savepoint is accepted, and is gone at once.
      yield* db.query(raw(`rollback to savepoint ${name}`));
    } catch (error) {
      throw (error as { errno?: number }).errno === 1305
        ? notATransaction("this connection is in no transaction")
        : error;
    }
  },
  // A level set for this transaction alone cannot be read back, so the worst is assumed.
  readsLatest: () => wait(false),
};
