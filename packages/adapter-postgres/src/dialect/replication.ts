import type { Finding, Flow } from "@strandwork/core/backend";
import { type Queries, type Row, sql } from "@strandwork/sql";

const loss = "a failover can lose the latest jobs, and run finished ones again";

/** Whether this server takes writes, and whether a standby would have every commit. */
export function* diagnoseReplication(db: Queries): Flow<Finding[]> {
  // Without the role pg_monitor, a standby's details are null, but it still has its row.
  const row = (yield* db.first(sql`select current_setting('transaction_read_only') as read_only,
    current_setting('synchronous_standby_names') as names, current_setting('synchronous_commit') as commits,
    (select count(*) from pg_stat_replication) as standbys,
    (select count(*) from pg_stat_replication where coalesce(sync_state, 'sync') in ('sync', 'quorum')) as synchronous`)) as Row;
  if (row.read_only === "on") {
    const message = "This server is a standby, or read-only. Send every connection to the primary";
    return [{ check: "primary", level: "error", message }];
  }
  const replication = (level: Finding["level"], message: string) => [{ check: "replication", level, message }];
  if (!row.names) {
    return Number(row.standbys)
      ? replication("warning", `No standby is synchronous, so ${loss}. Set synchronous_standby_names`)
      : replication("ok", "No standby");
  }
  if (row.commits !== "on" && row.commits !== "remote_apply")
    return replication("warning", `synchronous_commit is ${row.commits}, so ${loss}. Set it to on`);
  return Number(row.synchronous)
    ? replication("ok", "Commits wait for a synchronous standby")
    : replication("error", "No standby of synchronous_standby_names is connected, so every commit waits");
}
