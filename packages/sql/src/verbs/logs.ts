import { appendedLog, compareIds, type Flow, type LogWrite } from "@strandwork/core/backend";
import { nextLogCheck } from "@strandwork/core/internal";
import type { Session } from "../statements/session.js";
import { raw, sql } from "../statements/sql.js";

/** The jobs' rows are read and not locked, since a handler's own transaction may hold one. */
export function* appendLogs(db: Session, writes: LogWrite[]): Flow<boolean[]> {
  const jobs = yield* db.pick(
    "jobs",
    "id",
    writes.map(({ id }) => id),
    sql`${db.id}, t.token`,
  );
  const tokens = new Map(jobs.map((row) => [String(row.id), String(row.token)]));
  const accepted = writes.map(({ id, token }) => token === null || tokens.get(id) === token);
  const good = writes.filter((_, i) => accepted[i]);
  if (!good.length) return accepted;
  const ids = [...new Set(good.map(({ id }) => id))].sort(compareIds);
  const rows = yield* db.lockOrMake("job_logs", "id", ids, raw(`${db.dialect.asText("id")} as job_id, body`));
  const logs = new Map(rows.map((row) => [String(row.job_id), row.body as string | null]));
  const now = yield* db.now();
  for (const { id, lines } of good) logs.set(id, appendedLog(logs.get(id) ?? null, lines, now));
  yield* db.upsert("job_logs", ids, {
    id: (id) => id,
    written_at: () => now,
    check_at: () => nextLogCheck(now, now),
    body: (id) => logs.get(id) as string,
  });
  return accepted;
}

/** In one statement, since a job may be moving from one table to the other. */
function* storedAmong(db: Session, ids: string[]): Flow<Set<string>> {
  const [live, finished] = [db.dialect.pick("jobs", "id", ids), db.dialect.pick("finished_jobs", "id", ids)];
  return new Set(yield* db.ids(sql`select ${db.id} from ${live} union all select ${db.id} from ${finished}`));
}

export function* readLog(db: Session, id: string): Flow<string | null> {
  const [row] = yield* db.pick("job_logs", "id", [id], raw("t.body"));
  return row && (yield* storedAmong(db, [id])).size ? (row.body as string) : null;
}

/** Deletes those of these locked logs whose jobs have gone, and puts the others off. */
export function* checkLogs(db: Session, ids: string[]): Flow<void> {
  if (!ids.length) return;
  const stored = yield* storedAmong(db, ids);
  yield* db.remove(
    "job_logs",
    "id",
    ids.filter((id) => !stored.has(id)),
  );
  const kept = yield* db.pick("job_logs", "id", [...stored], sql`${db.id}, t.written_at`);
  const now = yield* db.now();
  yield* db.update("job_logs", kept, {
    id: (row) => String(row.id),
    check_at: (row) => nextLogCheck(Number(row.written_at), now),
  });
}
