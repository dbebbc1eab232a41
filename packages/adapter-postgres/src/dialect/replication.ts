import type { Finding, Flow } from "@strandwork/core/internal";
import { type Queries, type Row, sql } from "@strandwork/sql";

const loss = "a failover can lose the latest jobs, and run finished ones again";

/** Reads `ANY 2 (a, b)`, `FIRST 2 (a, b)`, `2 (a, b)` or `a, b`. The server has already checked the syntax. */
function demandOf(setting: string) {
  const [, count = 1, list = setting] = /^\s*(?:any|first)?\s*(\d+)\s*\((.*)\)\s*$/is.exec(setting) ?? [];
  const names = [...list.matchAll(/"((?:[^"]|"")*)"|[^\s,]+/g)].map(([bare, quoted]) =>
    (quoted?.replaceAll('""', '"') ?? bare).toLowerCase(),
  );
  const lists = ({ name }: Row) => names.includes("*") || names.includes(String(name).toLowerCase());
  return { needed: Number(count), lists };
}

/** Without the role pg_monitor, a receiver's state is null. Its name shows, and only a logical one has a database. */
const receiversQuery = sql`select r.application_name as name, r.state, r.sync_state,
  (a.datid is null and (r.state is null or r.replay_lsn is not null))::int as standby
  from pg_stat_replication r left join pg_stat_activity a using (pid)`;

const isStandby = ({ standby }: Row) => Number(standby) === 1;
const confirmsCommits = ({ state, sync_state }: Row) =>
  state === "streaming" && (sync_state === "sync" || sync_state === "quorum");

function judge(setting: string, commits: unknown, receivers: Row[]): [Finding["level"], string] {
  if (!setting.trim()) {
    return receivers.some(isStandby)
      ? ["warning", `No standby is synchronous, so ${loss}. Set synchronous_standby_names`]
      : ["ok", "No standby is connected"];
  }
  const tooLow = `synchronous_commit is ${commits}, so ${loss}. Set it to on`;
  if (commits === "off" || commits === "local") return ["warning", tooLow];
  const { needed, lists } = demandOf(setting);
  const hidden = receivers.some(({ state }) => state === null);
  const confirming = receivers.filter(hidden ? lists : confirmsCommits);
  if (confirming.length < needed)
    return ["error", `synchronous_standby_names needs ${needed} and has ${confirming.length}, so every commit waits`];
  if (commits === "remote_write") return ["warning", tooLow];
  if (hidden) return ["warning", "Not checked: this user lacks the role pg_monitor, so cannot see the standbys' state"];
  if (confirming.filter((receiver) => !isStandby(receiver)).length >= needed)
    return ["warning", `Consumers that cannot be promoted confirm commits, so ${loss}. Name only standbys`];
  return ["ok", `Commits wait for ${needed === 1 ? "a synchronous standby" : `${needed} synchronous standbys`}`];
}

/** Whether this server takes writes, and whether a standby would have every commit. */
export function* diagnoseReplication(db: Queries): Flow<Finding[]> {
  const row = (yield* db.first(sql`select current_setting('transaction_read_only') as read_only,
    current_setting('synchronous_standby_names') as names, current_setting('synchronous_commit') as commits`)) as Row;
  if (row.read_only === "on") {
    const message = "This server is a standby, or read-only. Send every connection to the primary";
    return [{ check: "primary", level: "error", message }];
  }
  const [level, message] = judge(String(row.names), row.commits, yield* db.all(receiversQuery));
  return [{ check: "replication", level, message }];
}
