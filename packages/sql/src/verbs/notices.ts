import { type ClaimRef, type Flow, type NoticeRequest, noticesToTake } from "@strandwork/core/backend";
import type { Run } from "../executor/executor.js";
import type { Session } from "../statements/session.js";
import { nothing, raw, sql } from "../statements/sql.js";

const jobId = (db: Session) => raw(`${db.dialect.asText("t.job_id")} as job_id`);

export async function takeFailures(run: Run, { owner, token, doubted, queues, names, limit }: NoticeRequest) {
  const find = (db: Session, lock = nothing) =>
    db.all(sql`select ${db.id}, ${jobId(db)}, t.takes from ${db.via("failure_notices", "by_name")}
      where ${db.dialect.among("t.name", "key", names)} and ${db.dialect.among("t.queue", "key", queues)}
      and (t.owner is null ${doubted.length ? sql`or ${db.dialect.among("t.token", "id", doubted)}` : nothing})
      limit ${limit} ${lock}`);
  // A read first, so that a worker with nothing to announce opens no transaction.
  if (!(await run("read", find)).length) return [];
  return run("transaction", function* (db) {
    const rows = yield* find(db, db.dialect.skipLocked);
    const taken = noticesToTake(
      rows.map((row) => ({ id: String(row.id), job: String(row.job_id), takes: Number(row.takes) })),
    );
    yield* db.update("failure_notices", taken, {
      id: ({ id }) => id,
      owner: () => owner,
      token: () => Number(token),
      takes: ({ takes }) => takes + 1,
    });
    return taken.map(({ job, takes }) => ({ id: job, takes: takes + 1 }));
  });
}

export function* removeFailures(db: Session, notices: ClaimRef[]): Flow<void> {
  const wanted = new Set(notices.map(({ id, token }) => `${id} ${token}`));
  const ofJobs = db.dialect.among(
    "t.job_id",
    "id",
    notices.map(({ id }) => id),
  );
  const rows = yield* db.all(
    sql`select ${db.id}, ${jobId(db)}, t.token from ${db.via("failure_notices", "by_job")} where ${ofJobs}`,
  );
  const ids = rows.filter((row) => wanted.has(`${row.job_id} ${row.token}`)).map((row) => String(row.id));
  yield* db.remove("failure_notices", "id", ids);
}

export function* noticeOwners(db: Session, only: string | undefined): Flow<string[]> {
  const rows = yield* db.all(
    sql`select distinct t.owner from ${db.via("failure_notices", "by_owner")} where t.owner is not null`,
  );
  return rows.map((row) => row.owner as string).filter((owner) => (only ?? owner) === owner);
}

export function* freeNotices(db: Session, owner: string): Flow<void> {
  const ids = yield* db.ids(
    sql`select ${db.id} from ${db.via("failure_notices", "by_owner")} where t.owner = ${owner} ${db.dialect.skipLocked}`,
  );
  yield* db.update("failure_notices", ids, { id: (id) => id, owner: () => null });
}
