import { UnsupportedError } from "@strandwork/core";
import type { Flow } from "@strandwork/core/internal";
import { codeOf, type Queries, raw } from "@strandwork/sql";
import { show } from "./replication.js";

const refusal = (what: string, why: string) => new UnsupportedError(what, `${what} is not supported: ${why}`);

const tidb = () => refusal("TiDB", "its SKIP LOCKED takes no lock, so two workers could run one job");
const vitess = () => refusal("Vitess", "it lacks JSON_TABLE, which the queue's statements need");

/** They give the version of the MySQL that they imitate, and then their own name. */
export function refuseImitations(version: string): void {
  if (/tidb/i.test(version)) throw tidb();
  if (/vitess|planetscale/i.test(version)) throw vitess();
}

/** Some releases of Galera refuse named locks, and their version does not say which. */
function* refuseWithoutNamedLocks(db: Queries): Flow<void> {
  const name = "concat('strandwork:probe:', connection_id())";
  try {
    yield* db.query(raw(`select get_lock(${name}, 0) as got, release_lock(${name}) as released`));
  } catch (error) {
    if (codeOf(error) !== 1235) throw error;
    throw refusal("This Galera cluster", "it refuses GET_LOCK, which the queue needs. Upgrade the server");
  }
}

export function* refuseUnsafeCluster(db: Queries): Flow<void> {
  const settings = yield* show(db, "variables", [
    "tidb_txn_mode",
    "group_replication_group_name",
    "group_replication_single_primary_mode",
    "pxc_strict_mode",
    "wsrep_on",
  ]);
  // Its operator may have changed the version that it gives.
  if ("tidb_txn_mode" in settings) throw tidb();
  if (settings.group_replication_group_name && settings.group_replication_single_primary_mode === "OFF")
    throw refusal("Multi-primary Group Replication", "locks hold only within one member. Use single-primary mode");
  if (settings.pxc_strict_mode === "ENFORCING") {
    throw refusal(
      "Percona XtraDB Cluster with pxc_strict_mode = ENFORCING",
      "it refuses GET_LOCK, which the queue needs. Write through one node, and set the mode to MASTER",
    );
  }
  if (settings.wsrep_on === "ON") yield* refuseWithoutNamedLocks(db);
}
