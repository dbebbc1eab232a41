import { UnsupportedError } from "@strandwork/core";
import type { Finding, Flow } from "@strandwork/core/backend";
import { type Row, type Session, sql } from "@strandwork/sql";

const oldest = 13;

export function* checkServer(db: Session): Flow<string> {
  const row =
    (yield* db.first(sql`select current_setting('server_version_num') as num, current_setting('server_version') as version,
    current_setting('server_encoding') as encoding`)) as Row;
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

export function* diagnose(db: Session): Flow<Finding[]> {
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
  return findings;
}
