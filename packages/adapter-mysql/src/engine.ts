import { randomUUID } from "node:crypto";
import type { Socket } from "node:net";
import { wait } from "@strandwork/core/backend";
import {
  adoptKnex,
  asQueryTransaction,
  checkKnex,
  type Engine,
  type HandlerBracket,
  isKnex,
  notATransaction,
  raw,
  resultOf,
  type Trouble,
} from "@strandwork/sql";
import { digits, inline } from "./literals.js";
import { borrowing, despiteSettings } from "./settings.js";
import { type Core, callersConnection, commit, decoded, inTransaction, rollback, statusOf } from "./statements.js";

const troubles: Record<number, Trouble> = {
  1020: "conflict", // MariaDB: the row has changed since the snapshot
  1213: "conflict",
  1205: "locked",
  3572: "locked", // by `nowait`
  1305: "ended", // no such savepoint
  1792: "ended", // read-only, as is whatever follows the end of a `ctx.transaction`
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
  // A missing function has the same number as a missing savepoint.
  if (errno === 1305 && !message?.includes("SAVEPOINT")) return undefined;
  return (
    troubles[errno] ??
    (fatal || syscall || /closed state|Connection lost|Pool is closed/.test(message ?? "") ? "connection" : undefined)
  );
}

const isCore = (value: unknown): value is Core => typeof (value as Core | undefined)?.promise === "function";

/** The server ends a session that is idle for `wait_timeout`, which is the only bound there is on a frozen transaction. */
function bounds(stall: number) {
  const seconds = Math.ceil(stall / 1000);
  return { wait_timeout: seconds, net_write_timeout: seconds };
}

/**
 * A savepoint marks the transaction, since whatever ends one forgets its savepoints. Autocommit is off meanwhile, or
 * each statement after a deadlock would commit by itself, and again in the job's next attempt. The session is
 * read-only, so that a transaction that the handler begins cannot write.
 */
function handlerBracket(stall: number): HandlerBracket {
  const [set, restore] = borrowing({ ...bounds(stall), autocommit: 0 });
  let connection: Core;
  // A named lock finds the connection. Its id could be another's after a restart or a failover.
  const lock = `'strandwork:${randomUUID()}'`;
  return {
    begin: [
      `${set}, @strandwork_lock = get_lock(${lock}, 0)`,
      "set session transaction read only",
      "start transaction read write",
    ],
    commit: () => commit,
    restore: ["set session transaction read write", `${restore}, @strandwork_lock = release_lock(${lock})`],
    *open(db, handle) {
      ({ connection } = handle as { connection: Core });
      yield* db.query(raw("savepoint strandwork_handler"));
    },
    *isOpen(db, last) {
      // A release takes the handler's own savepoints with it, so until the last the status must do.
      if (!last) return Boolean((yield* wait(statusOf(connection))) & inTransaction);
      yield* db.query(raw("release savepoint strandwork_handler"));
      return true;
    },
    *terminate(db) {
      const id = (yield* db.first(raw(`select is_used_lock(${lock}) as id`)))?.id;
      if (id) yield* db.query(raw(`kill ${digits(String(id))}`));
    },
  };
}

export const mysqlEngine: Engine = {
  bracket(purpose, stall) {
    if (["read", "lookup", "report", "statement", "aside", "heartbeat", "migration"].includes(purpose))
      return undefined;
    const lockWait = purpose === "guarded" || purpose === "impatient" ? 1 : 3;
    const [set, restore] = borrowing({ ...bounds(stall), innodb_lock_wait_timeout: lockWait });
    // Under REPEATABLE READ, every locking read would take gap locks, and keep those of the rows that it passed over.
    // The two levels below it lock alike, and a claim takes only jobs that it has locked and read again.
    const level = `set transaction isolation level read ${purpose === "claim" ? "uncommitted" : "committed"}`;
    return { begin: [set, level, "start transaction"], commit: () => commit, restore: [restore] };
  },
  handlerBracket,
  rollback,
  chains: false,
  insertsWait: true,
  socketOf: (handle) => (handle as { connection: { stream: Socket } }).connection.stream,
  classify,

  adopt(tx) {
    const given = tx as { connection?: unknown; getConnection?: unknown };
    if (isKnex(tx)) {
      checkKnex(tx, "tx", "mysql2");
      return adoptKnex(tx, callersConnection);
    }
    if (given.getConnection) throw notATransaction("this is a pool");
    const core = [given, given.connection].find(isCore);
    if (core) return { identity: core, guarded: true, connection: callersConnection(core) };
    const caller = asQueryTransaction(tx, "a mysql2 connection");
    return {
      identity: caller,
      guarded: false,
      connection: {
        async query(text, values) {
          const result = await despiteSettings((sql) => resultOf(caller.query(sql, [])), inline(text, values));
          return { ...result, rows: decoded(result.rows) };
        },
      },
    };
  },
  // A level set for this transaction alone cannot be read back, so the worst is assumed.
  readsLatest: () => wait(false),
};
