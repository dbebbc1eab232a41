import { UnsupportedError } from "@strandwork/core";
import type { Finding, Flow } from "@strandwork/core/internal";
import { type Counters, codeOf, type Queries, raw, sql } from "@strandwork/sql";
import { refuseImitations, refuseUnsafeCluster } from "./clusters.js";
import { diagnoseReplication } from "./replication.js";

export function checkVersion(version: string): string {
  const maria = version.includes("MariaDB");
  // For the sake of old clients, MariaDB may put "5.5.5-" before its real version.
  const [number = "0", major = 0, minor = 0, patch = 0] =
    /(\d+)\.(\d+)\.(\d+)/.exec(version.replace(/^5\.5\.5-(?=\d)/, "")) ?? [];
  const server = `${maria ? "MariaDB" : "MySQL"} ${number}`;
  if (Number(major) * 10_000 + Number(minor) * 100 + Number(patch) >= (maria ? 100_600 : 80_019)) return server;
  throw new UnsupportedError(
    server,
    `${server} is too old: Strandwork needs ${maria ? "MariaDB 10.6" : "MySQL 8.0.19"} or later`,
  );
}

/** Dialects whose server is known to have the setting `transaction_read_only`, which MariaDB gained only in 11.1. */
export const hasReadOnlySetting = new WeakSet<object>();

export function* checkServer(db: Queries): Flow<string> {
  const version = String((yield* db.first(sql`select version() as version`))?.version);
  refuseImitations(version);
  const server = checkVersion(version);
  yield* refuseUnsafeCluster(db);
  if (server.startsWith("MySQL")) hasReadOnlySetting.add(db.dialect);
  return server;
}

function* oldTransactions(db: Queries): Flow<Finding> {
  const check = "old transactions";
  try {
    // `trx_started` is in the zone of the server's host, whatever the session's is.
    const now = raw("convert_tz(utc_timestamp(), '+00:00', 'SYSTEM')");
    const old =
      yield* db.all(sql`select trx_mysql_thread_id as id, timestampdiff(second, trx_started, ${now}) as seconds
      from information_schema.innodb_trx where trx_started < ${now} - interval 1 minute order by trx_started limit 5`);
    const list = old.map(({ id, seconds }) => `connection ${id}, open for ${seconds} s`).join("; ");
    return list
      ? { check, level: "warning", message: `Deleted rows cannot be purged while these last: ${list}` }
      : { check, level: "ok", message: "None older than a minute" };
  } catch (error) {
    if (codeOf(error) !== 1227) throw error;
    return { check, level: "warning", message: "Not checked: this user lacks the PROCESS privilege" };
  }
}

/** MySQL would otherwise answer from statistics that are up to a day old. MariaDB skips the comments. */
const expiry = "information_schema_stats_expiry";
const [forgoCache, restoreCache] = [
  raw(`set /*!80000 @strandwork_expiry = @@${expiry}, ${expiry} = 0, */ @strandwork_nothing = 0`),
  raw(`set /*!80000 ${expiry} = @strandwork_expiry, */ @strandwork_nothing = 0`),
];

export const autoIncrements: Counters = {
  *next(db, table) {
    yield* db.query(forgoCache);
    try {
      const row = yield* db.first(
        raw(`select cast(auto_increment as char) as id from information_schema.tables
        where table_schema = database() and table_name = ${db.t[table].text.replaceAll("`", "'")}`),
      );
      return BigInt(String(row?.id ?? 1));
    } finally {
      yield* db.query(restoreCache);
    }
  },
  raise: (table, next) => `alter table ${table} auto_increment = ${next}`,
};

export function* diagnose(db: Queries): Flow<Finding[]> {
  const row = yield* db.first(sql`select @@innodb_flush_log_at_trx_commit as flush_log, @@max_allowed_packet as packet,
    @@log_bin as log_bin, @@sync_binlog as sync_binlog, @@binlog_format as binlog_format, @@sql_select_limit as select_limit`);
  const finding = (check: string, value: unknown, level: Finding["level"], risk: string | false): Finding =>
    risk ? { check, level, message: `It is ${value}: ${risk}` } : { check, level: "ok", message: String(value) };
  const byStatement = Number(row?.log_bin) === 1 && row?.binlog_format === "STATEMENT";
  return [
    finding(
      "innodb_flush_log_at_trx_commit",
      row?.flush_log,
      "warning",
      Number(row?.flush_log) !== 1 && "a crash can lose the latest jobs and claims",
    ),
    ...(Number(row?.log_bin) === 1 && Number(row?.sync_binlog) !== 1
      ? [finding("sync_binlog", row?.sync_binlog, "warning", "a crash of the host can lose the latest jobs and claims")]
      : []),
    finding("max_allowed_packet", row?.packet, "warning", Number(row?.packet) < 2 ** 24 && "bulk writes need 16 MB"),
    finding("binlog_format", row?.binlog_format, "error", byStatement && "READ COMMITTED needs ROW or MIXED"),
    ...(Number(row?.select_limit) < 2 ** 32
      ? [finding("sql_select_limit", row?.select_limit, "warning", "the queue must see every row that it asks for")]
      : []),
    yield* oldTransactions(db),
    ...(yield* diagnoseReplication(db)),
  ];
}
