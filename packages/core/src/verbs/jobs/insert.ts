import type { Job, JobRow, NewJob, Nudge } from "../../backend/job.js";
import { newRow } from "../../policy/new-row.js";
import type { Flow } from "../../support/flow.js";
import type { Db } from "../db.js";
import { hintFor } from "../signals.js";

/** The job's rows of `job_keys`. */
export const keyRowsOf = (id: string, { settings }: Pick<Job, "settings">, finished = false) =>
  settings.keys?.map(({ key }) => ({ id, key, finished })) ?? [];

function announce(db: Db, rows: JobRow[], nudges: Nudge[]) {
  for (const row of rows) hintFor(db, row);
  if (nudges.length) db.hint("gates");
}

function* insertWithNudges(db: Db, rows: JobRow[], nudges: Nudge[]): Flow<string[]> {
  yield* db.insert("nudges", nudges);
  return yield* db.insert("jobs", rows, true);
}

export function* insertJobs(db: Db, rows: JobRow[], nudges: Nudge[] = []): Flow<string[]> {
  announce(db, rows, nudges);
  const ids = yield* db.shortcuts.insertJobs?.(rows, nudges) ?? insertWithNudges(db, rows, nudges);
  const keys = rows.flatMap((row, i) => keyRowsOf(ids[i] as string, row));
  yield* db.insert("job_keys", keys);
  return ids;
}

// biome-ignore format: it has nothing
const blank: NewJob = {
  name: "", queue: "", tag: "", payload: "", priority: 0, delay: 0, settings: {}, runAt: null, expiresAt: null,
  route: null, strand: null, singleton: null, concurrencyKey: null, pipelineId: null, pipelineStep: null,
};

/** Draws jobs' ids, by storing jobs and deleting them again. No one else ever sees them. */
export function* drawIds(db: Db, count: number): Flow<string[]> {
  const ids = yield* db.insert("jobs", Array(count).fill({ ...newRow(blank, 0, 0), stage: "held" }), true);
  yield* db.delete("jobs", { id: ids });
  return ids;
}

/** Stores jobs that are retried by hand under the ids that they had. Each has a new position, and so is last in its strand. */
export function* reinsertJobs(db: Db, rows: JobRow[], nudges: Nudge[], ids: string[]): Flow<string[]> {
  announce(db, rows, nudges);
  const positions = yield* drawIds(db, rows.length);
  const jobs = rows.map((row, i) => ({ ...row, id: ids[i] as string, position: positions[i] as string }));
  const keys = jobs.flatMap((job) => keyRowsOf(job.id, job));
  yield* db.put("jobs", jobs);
  yield* db.put("job_keys", keys);
  yield* db.insert("nudges", nudges);
  yield* db.delete("finished_jobs", { id: ids });
  return ids;
}
