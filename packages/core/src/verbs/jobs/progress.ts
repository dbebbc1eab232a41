import type { ClaimRef, StoredJob } from "../../backend/job.js";
import { isClaimed } from "../../policy/stages.js";
import type { Flow } from "../../support/flow.js";
import { type Db, idsOf } from "../db.js";
import { emptyLog } from "./logs.js";

export function* setProgress(db: Db, { id, token }: ClaimRef, progress: string): Flow<boolean> {
  return (yield* db.update("jobs", [{ id, progress }], ["progress"], { token })) > 0;
}

/** A transaction with a snapshot cannot complete a job whose row has changed since, so this leaves that row alone. */
export function* noteProgress(db: Db, { id, token }: ClaimRef, progress: string): Flow<boolean> {
  const { now, values } = yield* db.firsts([["jobs", "id", { where: { id, token } }]]);
  if (values[0] === null) return false;
  yield* db.lockKeys("job_logs", [emptyLog(id, now)]);
  yield* db.update("job_logs", [{ id, token, progress }], ["token", "progress"]);
  return true;
}

export function* withNotedProgress(db: Db, jobs: StoredJob[]): Flow<StoredJob[]> {
  const where = { id: idsOf(jobs.filter((job) => isClaimed(job.stage))) };
  const notes = new Map(
    (yield* db.find("job_logs", { where, fields: ["id", "token", "progress"] })).map((note) => [note.id, note]),
  );
  return jobs.map((job) => {
    const note = notes.get(job.id);
    return note?.token === job.token ? { ...job, progress: note.progress } : job;
  });
}
