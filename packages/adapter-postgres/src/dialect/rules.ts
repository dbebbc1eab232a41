import {
  type HandlerStatements,
  modes,
  type Queries,
  type Row,
  raw,
  type ServerRules,
  type Trouble,
} from "@strandwork/sql";
import { lacksTcpUserTimeout } from "./diagnose.js";
import { plannerSettings } from "./planner.js";
import type { PostgresSyntax } from "./syntax.js";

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

/** After a fatal error the server hangs up, whatever its code. No SQLSTATE begins with E, as Node's own codes do. */
export function sqlStateOf(error: unknown): string | undefined {
  const { code, severity } = Object(error) as { code?: unknown; severity?: string };
  if (severity === "FATAL" || severity === "PANIC") return "08006";
  return typeof code === "string" && /^(?!E)[0-9A-Z]{5}$/.test(code) ? code : undefined;
}

const onIndexes = plannerSettings.map((name) => `set local ${name} = off`).join("; ");

/** An embedded database freezes together with its client, and cannot survive the end of its only session. */
function bounds(dialect: PostgresSyntax, stall: number, embedded: boolean): string[] {
  if (embedded) return [];
  const idle = `set local idle_in_transaction_session_timeout = ${stall}`;
  return lacksTcpUserTimeout.has(dialect) ? [idle] : [idle, `set local tcp_user_timeout = ${Math.max(stall, 5000)}`];
}

/** After a statement has failed, a bare `commit` would roll back and report no error. The select fails instead. */
const commit = (dialect: PostgresSyntax, db: Queries) => `select ${dialect.notify(db) ?? 1}; commit`;

const microseconds = (time: string) => `(extract(epoch from ${time}) * 1000000)::bigint::text`;

/**
 * From outside, a transaction is known by its server process and the moment at which it began. Inside, it is known by a
 * setting that ends with it, since on PGlite's coarse clock the next may begin at the same moment.
 */
function handlerStatements(dialect: PostgresSyntax, limits: string[]): HandlerStatements {
  let mark: Row | undefined;
  return {
    nesting: { setsModes: true, outlivesDeadlocks: true },
    begin: [],
    commit: (db) => commit(dialect, db),
    restore: [],
    *open(db) {
      // Read in a transaction of its own, since after a read or a savepoint the handler could not set an isolation
      // level. Transactions that begin in one message begin at the same moment, and a pooler keeps them on one process.
      const read = `select pg_backend_pid()::text as pid, ${microseconds("now()")} as began`;
      const begin = ["begin", "set local strandwork.handler = 'open'", ...limits];
      mark = yield* db.first(raw(["begin isolation level read committed", read, "commit", ...begin].join("; ")));
    },
    *isOpen(db) {
      return (yield* db.first(raw("select current_setting('strandwork.handler', true) as state")))?.state === "open";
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

export const postgresRules = (dialect: PostgresSyntax, embedded: boolean): ServerRules => ({
  send(send, text, values) {
    let n = 0;
    return send(
      values.length ? text.replace(/\?/g, () => `$${++n}`) : text,
      values.map((value) => (typeof value === "bigint" ? String(value) : value)),
    );
  },
  transactionFor(purpose, stall) {
    // A lookup needs one for the planner's settings.
    if (purpose !== "lookup" && modes[purpose].commits !== "together") return undefined;
    const begin = ["begin isolation level read committed", ...bounds(dialect, stall, embedded), onIndexes];
    if (purpose !== "migration") begin.push(`set local lock_timeout = ${lockWaits[purpose] ?? 3000}`);
    if (purpose === "admission") begin.push("set local synchronous_commit = off");
    // A commit that notifies waits for others that do, which is no reason to give up.
    const beforeCommit = purpose === "impatient" ? "set local lock_timeout = 3000; " : "";
    return { begin: [begin.join("; ")], commit: (db) => beforeCommit + commit(dialect, db), restore: [] };
  },
  handlerStatements: (stall) => handlerStatements(dialect, bounds(dialect, stall, embedded)),
  rollback: "rollback",
  chains: true,
  insertsWait: false,
  abortedCode: "25P02",
  usualCode: sqlStateOf,
  troubleOf: (code) => troubles[code] ?? (/^(08|57P|25P03)/.test(String(code)) ? "connection" : undefined),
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
