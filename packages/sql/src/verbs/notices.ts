import type { ClaimRequest } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

export async function takeFailures(
  run: Run,
  { queues, names, limit }: Pick<ClaimRequest, "queues" | "names" | "limit">,
): Promise<string[]> {
  const find = (db: Session, lock = raw("")) =>
    db.all(sql`select ${db.id}, ${raw(db.dialect.asText("t.job_id"))} as job_id from ${db.via("failure_notices", "by_name")}
      where ${db.dialect.among("t.name", "key", names)} and ${db.dialect.among("t.queue", "key", queues)} limit ${limit} ${lock}`);
  // A read first, so that a worker with nothing to announce opens no transaction.
  if (!(await run("read", find)).length) return [];
  return run("transaction", function* (db) {
    const rows = yield* find(db, db.dialect.skipLocked);
    yield* db.remove(
      "failure_notices",
      "id",
      rows.map((row) => String(row.id)),
    );
    return rows.map((row) => String(row.job_id));
  });
}
