import { UnsupportedError } from "@strandwork/core";
import type { Finding, Flow } from "@strandwork/core/backend";
import { type Counters, type Queries, type Row, raw, sql } from "@strandwork/sql";
import { diagnoseReplication } from "./replication.js";

const oldest = 13;

/** By dialect, the servers that are not on Linux. They log a line each time that `tcp_user_timeout` is set. */
export const lacksTcpUserTimeout = new WeakSet<object>();

export function* checkServer(db: Queries): Flow<string> {
  const row =
    (yield* db.first(sql`select current_setting('server_version_num') as num, current_setting('server_version') as version,
    current_setting('server_encoding') as encoding, version() as build`)) as Row;
  if (!/linux/i.test(String(row.build))) lacksTcpUserTimeout.add(db.dialect);
  const server = `PostgreSQL ${row.version}`;
  if (Number(row.num) < oldest * 10_000)
    throw new UnsupportedError(server, `${server} is too old: Strandwork needs PostgreSQL ${oldest} or later`);
  if (row.encoding !== "UTF8" && row.encoding !== "SQL_ASCII") {
    throw new UnsupportedError(
      `${row.encoding}`,
      `The database's encoding is ${row.encoding}, and Strandwork needs UTF8`,
    );
  }
  return server;
}

const risks = {
  fsync: "a crash of the host can lose or corrupt committed jobs",
  synchronous_commit: "a crash can lose the latest jobs and claims",
  autovacuum: "claims slow down as dead rows pile up",
};

export const sequences: Counters = {
  *next(db, table) {
    const name = sql`pg_get_serial_sequence(${db.t[table].text}, 'id')`;
    const sequence = yield* db.first(sql`select ${name} as name where has_sequence_privilege(${name}, 'select')`);
    if (!sequence) return undefined;
    const row = yield* db.first(raw(`select (last_value + is_called::int)::text as id from ${sequence.name}`));
    return BigInt(String(row?.id));
  },
  raise: (table, next) => `select setval(pg_get_serial_sequence('${table}', 'id'), ${next}, false)`,
};

export function* diagnose(db: Queries): Flow<Finding[]> {
  const findings: Finding[] = [];
  for (const [name, risk] of Object.entries(risks)) {
    const value = (yield* db.first(sql`select current_setting(${name}) as setting`))?.setting;
    findings.push(
      value === "off"
        ? { check: name, level: "warning", message: `It is off: ${risk}` }
        : { check: name, level: "ok", message: String(value) },
    );
  }
  const old =
    yield* db.all(sql`select pid, floor(date_part('epoch', now() - xact_start)) as seconds, state from pg_stat_activity
    where datname = current_database() and backend_type = 'client backend' and xact_start < now() - interval '1 minute' order by xact_start limit 5`);
  const list = old.map(({ pid, seconds, state }) => `process ${pid}, ${state}, open for ${seconds} s`).join("; ");
  const check = "old transactions";
  findings.push(
    list
      ? { check, level: "warning", message: `Dead rows cannot be removed while these last: ${list}` }
      : { check, level: "ok", message: "None older than a minute" },
  );
  return [...findings, ...(yield* diagnoseReplication(db))];
}
