import type { Finding, Flow } from "@strandwork/core/internal";
import { type Queries, sql } from "@strandwork/sql";

const holders = sql`select holder from (
    select format('process %s, %s, open for %s s', pid, state, floor(date_part('epoch', now() - xact_start))) as holder,
      xact_start as since
    from pg_stat_activity where datname = current_database() and backend_type = 'client backend'
    union all select format('prepared transaction %L', gid), prepared from pg_prepared_xacts where database = current_database()
    union all select format('replication slot %s, which is not in use', slot_name), '-infinity'
    from pg_replication_slots where xmin is not null and not active
  ) holders where since < now() - interval '1 minute' order by since limit 5`;

/** Another role's activity is hidden, but every open transaction has a lock that anyone may see. */
const unseen = sql`select count(*) as open from pg_stat_activity a
  where datname = current_database() and usesysid is not null and coalesce(state, 'disabled') = 'disabled'
    and pid <> pg_backend_pid() and pid in (select pid from pg_locks where locktype = 'virtualxid')`;

/** What keeps the rows of finished jobs from being vacuumed. */
export function* oldTransactions(db: Queries): Flow<Finding> {
  const check = "old transactions";
  const list = (yield* db.all(holders)).map(({ holder }) => holder).join("; ");
  if (list) return { check, level: "warning", message: `Dead rows cannot be removed while these last: ${list}` };
  const open = Number((yield* db.first(unseen))?.open);
  if (!open) return { check, level: "ok", message: "None in this database is older than a minute" };
  const message = `Not checked: the age of ${open} cannot be seen without the role pg_monitor and track_activities`;
  return { check, level: "warning", message };
}
