import type { LogWrite } from "../../backend/history.js";
import type { RowOf } from "../../backend/tables.js";
import { appendedLog, nextLogCheck } from "../../policy/logs.js";
import { compareIds } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf } from "../db.js";
import { findIds } from "../inspection/matching.js";

export const emptyLog = (id: string, now: number): RowOf<"job_logs"> => ({
  id,
  writtenAt: now,
  checkAt: nextLogCheck(now, now),
  token: null,
  body: null,
  progress: null,
});

/** The jobs' rows are read and not locked, since a handler's own transaction may hold one. */
export function* appendLogs(db: Db, writes: LogWrite[]): Flow<boolean[]> {
  const jobs = yield* db.find("jobs", { where: { id: idsOf(writes) }, fields: ["id", "token"] });
  const tokens = new Map(jobs.map(({ id, token }) => [id, token]));
  const accepted = writes.map(({ id, token }) => token === null || tokens.get(id) === token);
  const good = writes.filter((_, i) => accepted[i]);
  if (!good.length) return accepted;
  const now = yield* db.now();
  const empty = [...new Set(idsOf(good))].sort(compareIds).map((id) => emptyLog(id, now));
  const bodies = new Map((yield* db.lockKeys("job_logs", empty)).map(({ id, body }) => [id, body]));
  for (const { id, lines } of good) bodies.set(id, appendedLog(bodies.get(id) ?? null, lines, now));
  const logs = empty.map((log) => ({ ...log, body: bodies.get(log.id) ?? null }));
  yield* db.update("job_logs", logs, ["writtenAt", "checkAt", "body"]);
  return accepted;
}

export function* readLog(db: Db, id: string): Flow<string | null> {
  const [body] = yield* db.values("job_logs", "body", { where: { id } });
  return body && (yield* findIds(db, { ids: [id] }, { limit: 1 })).length ? body : null;
}

/** Deletes those of these locked logs whose jobs have gone, and puts the others off. */
export function* checkLogs(db: Db, ids: string[], now: number): Flow<void> {
  const stored = new Set(yield* findIds(db, { ids }, { limit: ids.length }));
  yield* db.delete("job_logs", { id: ids.filter((id) => !stored.has(id)) });
  const kept = yield* db.find("job_logs", { where: { id: [...stored] }, fields: ["id", "writtenAt"] });
  const later = kept.map(({ id, writtenAt }) => ({ id, checkAt: nextLogCheck(writtenAt, now) }));
  yield* db.update("job_logs", later, ["checkAt"]);
}
