import type { Finding, Flow } from "@strandwork/core/internal";
import { type Queries, raw } from "@strandwork/sql";

/** By `show`, which passes over the names that this server does not have. */
export function* show(db: Queries, what: "variables" | "status", names: string[]): Flow<Record<string, string>> {
  const rows = yield* db.all(raw(`show ${what} where variable_name in ('${names.join("', '")}')`));
  return Object.fromEntries(rows.map((row) => [String(row.Variable_name), String(row.Value)]));
}

/** The bits of `wsrep_sync_wait` for reads, for updates and deletes, and for inserts. */
const waitsForAll = 7;

const finding = (check: string, fine: boolean, ok: string, level: Finding["level"], message: string): Finding =>
  fine ? { check, level: "ok", message: ok } : { check, level, message };

/** Whether this server takes writes, and whether its Galera cluster can fail over safely. */
export function* diagnoseReplication(db: Queries): Flow<Finding[]> {
  const settings = yield* show(db, "variables", ["read_only", "wsrep_on", "wsrep_sync_wait"]);
  const readOnly = "This server is read-only. Send every connection to the one that takes writes";
  const findings: Finding[] =
    settings.read_only === "OFF" ? [] : [{ check: "primary", level: "error", message: readOnly }];
  if (settings.wsrep_on !== "ON") return findings;
  const status = yield* show(db, "status", ["wsrep_cluster_size", "wsrep_ready"]);
  const { wsrep_sync_wait: syncWait } = settings;
  const { wsrep_cluster_size: size } = status;
  const stale = `It is ${syncWait}: after a failover a node may answer before it has every commit, and so break a limit. Set it to ${waitsForAll}`;
  return [
    ...findings,
    finding(
      "wsrep_ready",
      status.wsrep_ready === "ON",
      "ON",
      "error",
      "This node is joining, or cut off from the majority",
    ),
    finding("wsrep_sync_wait", (Number(syncWait) & waitsForAll) === waitsForAll, String(syncWait), "warning", stale),
    finding(
      "wsrep_cluster_size",
      Number(size) >= 3,
      `${size} nodes`,
      "warning",
      `It is ${size}: the loss of one node would stop the cluster`,
    ),
  ];
}
