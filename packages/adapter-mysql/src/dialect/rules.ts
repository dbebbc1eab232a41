import { randomUUID } from "node:crypto";
import { wait } from "@strandwork/core/internal";
import { type Dialect, type HandlerStatements, modes, raw, type ServerRules, type Trouble } from "@strandwork/sql";
import { hasReadOnlySetting } from "./diagnose.js";
import { decoded, digits, inline } from "./literals.js";
import { borrowing, despiteSettings } from "./settings.js";

// Spelled out, since `completion_type` can make a plain one begin another transaction or close the connection.
export const commit = "commit and no chain no release";
export const rollback = "rollback and no chain no release";

/** The number that MySQL's own client gives a lost connection. */
const connectionLost = 2013;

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
  [connectionLost]: "connection",
  4031: "connection", // idle for too long
  1047: "unavailable", // Galera: the node is joining, or cut off from the majority
  1114: "unavailable", // full
  1290: "unavailable", // read-only
  1317: "unavailable", // interrupted
  1836: "unavailable",
};

/** As mysql2 reports it, and the libraries that are built on that. */
export function errorNumberOf(error: unknown): number | undefined {
  const { errno, fatal, syscall, message } = Object(error) as Partial<NodeJS.ErrnoException> & { fatal?: boolean };
  if (errno && troubles[errno]) return errno;
  return fatal || syscall || /closed state|Connection lost|Pool is closed/.test(message ?? "") ? connectionLost : errno;
}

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
function handlerStatements(stall: number, inOneStatement: boolean): HandlerStatements {
  const [set, restore] = borrowing({
    ...bounds(stall),
    autocommit: 0,
    ...(inOneStatement && { transaction_read_only: 1 }),
  });
  const access = (mode: string) => (inOneStatement ? [] : [`set session transaction read ${mode}`]);
  // A named lock finds the connection. Its id could be another's after a restart or a failover.
  const lock = `'strandwork:${randomUUID()}'`;
  return {
    begin: [`${set}, @strandwork_lock = get_lock(${lock}, 0)`, ...access("only"), "start transaction read write"],
    commit: () => commit,
    restore: [...access("write"), `${restore}, @strandwork_lock = release_lock(${lock})`],
    *open(db) {
      yield* db.query(raw("savepoint strandwork_handler"));
    },
    *isOpen(db, last) {
      // A release takes the handler's own savepoints with it, so until the last the driver's own guard must do.
      if (last) yield* db.query(raw("release savepoint strandwork_handler"));
      return true;
    },
    *terminate(db) {
      const id = (yield* db.first(raw(`select is_used_lock(${lock}) as id`)))?.id;
      if (id) yield* db.query(raw(`kill ${digits(String(id))}`));
    },
  };
}

export const mysqlRules = (dialect: Dialect): ServerRules => ({
  async send(send, text, values) {
    const result = await despiteSettings((sql) => send(sql, []), inline(text, values));
    decoded(result.rows);
    return result;
  },
  transactionFor(purpose, stall) {
    // Each statement of a migration commits by itself.
    if (purpose === "migration" || modes[purpose].commits !== "together") return undefined;
    const lockWait = purpose === "guarded" || purpose === "impatient" ? 1 : 3;
    const [set, restore] = borrowing({ ...bounds(stall), innodb_lock_wait_timeout: lockWait });
    // Under REPEATABLE READ, every locking read would take gap locks, and keep those of the rows that it passed over.
    // The two levels below it lock alike, and a claim takes only jobs that it has locked and read again.
    const level = `set transaction isolation level read ${purpose === "claim" ? "uncommitted" : "committed"}`;
    return { begin: [set, level, "start transaction"], commit: () => commit, restore: [restore] };
  },
  handlerStatements: (stall) => handlerStatements(stall, hasReadOnlySetting.has(dialect)),
  rollback,
  chains: false,
  insertsWait: true,
  probeInterval: 10,
  usualCode: errorNumberOf,
  // A missing function has the same number as a missing savepoint.
  troubleOf: (code, message) => (code === 1305 && !message.includes("SAVEPOINT") ? undefined : troubles[Number(code)]),
  // A level set for this transaction alone cannot be read back, so the worst is assumed.
  readsLatest: () => wait(false),
});
