import { UnsupportedError } from "@strandwork/core";
import type { Finding, Flow } from "@strandwork/core/internal";
import { type Counters, type Queries, type Row, raw, type Sql, sql } from "@strandwork/sql";
import { oldTransactions } from "./old-transactions.js";
import { diagnoseReplication } from "./replication.js";

const oldest = 13;

/** By dialect, the servers that are not on Linux. They log a line each time that `tcp_user_timeout` is set. */
export const lacksTcpUserTimeout = new WeakSet<object>();

export function* checkServer(db: Queries): Flow<string> {
  const row =
    (yield* db.first(sql`select current_setting('server_version_num') as num, current_setting('server_version') as version,
    current_setting('server_encoding') as encoding, version() as build`)) as Row;
  // It gives the version of the PostgreSQL that it imitates.
  if (String(row.build).startsWith("CockroachDB"))
    throw new UnsupportedError("CockroachDB", "CockroachDB is not supported: the queue needs PostgreSQL's own locks");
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

/** What defeats a setting that this session sees as on. Each gives a `scope` in words, or null. */
function exceptionsTo(db: Queries): Record<string, Sql | undefined> {
  const jobs = sql`to_regclass(${db.t.jobs.text})`;
  return {
    synchronous_commit: sql`select 'for the role ' || string_agg(distinct setrole::regrole::text, ', ') as scope
      from pg_db_role_setting, unnest(setconfig) setting
      where setdatabase in (0, (select oid from pg_database where datname = current_database()))
        and setting ~* '^synchronous_commit=(off|false|no|0)$'
        and has_table_privilege(nullif(setrole, 0), ${jobs}, 'insert')`,
    autovacuum: sql`select case when current_setting('track_counts') = 'off' then 'in effect, since track_counts is off'
        else 'for the table ' || string_agg(relname, ', ') end as scope
      from pg_class, pg_options_to_table(reloptions)
      where relnamespace = (select relnamespace from pg_class where oid = ${jobs})
        and case option_name when 'autovacuum_enabled' then not option_value::boolean end`,
  };
}

export function* diagnose(db: Queries): Flow<Finding[]> {
  const findings: Finding[] = [];
  const exceptions = exceptionsTo(db);
  for (const [check, risk] of Object.entries(risks)) {
    const value = (yield* db.first(sql`select current_setting(${check}) as setting`))?.setting;
    const scope = exceptions[check] && (yield* db.first(exceptions[check]))?.scope;
    const off = value === "off" ? "off" : scope && `off ${scope}`;
    findings.push(
      off
        ? { check, level: "warning", message: `It is ${off}: ${risk}` }
        : { check, level: "ok", message: String(value) },
    );
  }
  return [...findings, yield* oldTransactions(db), ...(yield* diagnoseReplication(db))];
}
