import { type ClaimRef, type Flow, isClaimed, type StoredJob } from "@strandwork/core/backend";
import type { Session } from "../statements/session.js";
import { sql } from "../statements/sql.js";

const ofClaim = ({ id, token }: ClaimRef) => sql`where id = ${BigInt(id)} and token = ${BigInt(token)}`;
const nameOf = ({ id, token }: Pick<StoredJob, "id" | "token">) => `${id}:${token}`;

export function* setProgress(db: Session, claim: ClaimRef, progress: string): Flow<boolean> {
  return (yield* db.run(sql`update ${db.t.jobs} set progress = ${progress} ${ofClaim(claim)}`)) > 0;
}

/** A transaction with a snapshot cannot complete a job whose row has changed since, so this leaves that row alone. */
export function* noteProgress(db: Session, claim: ClaimRef, progress: string): Flow<boolean> {
  if (!(yield* db.first(sql`select 1 as held from ${db.t.jobs} ${ofClaim(claim)}`))) return false;
  yield* db.upsert("progress_notes", [claim], {
    name: nameOf,
    job_id: () => claim.id,
    token: () => Number(claim.token),
    progress: () => progress,
  });
  return true;
}

export function* withNotedProgress(db: Session, jobs: StoredJob[]): Flow<StoredJob[]> {
  const names = jobs.filter((job) => isClaimed(job.stage)).map(nameOf);
  const rows = yield* db.pick("progress_notes", "name", names, sql`t.name, t.progress`);
  const notes = new Map(rows.map((row) => [row.name, row.progress as string]));
  return notes.size ? jobs.map((job) => ({ ...job, progress: notes.get(nameOf(job)) ?? job.progress })) : jobs;
}
