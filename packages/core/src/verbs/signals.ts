// How a write tells admission and the workers that there is work.
import type { Job, Mark, Nudge } from "../backend/job.js";
import type { Flow } from "../support/flow.js";
import type { Db } from "./db.js";

export function* nudge(db: Db, nudges: Nudge[]): Flow<void> {
  if (nudges.length) db.hint("gates");
  yield* db.insert("nudges", nudges);
}

export function* mark(db: Db, marks: Mark[]): Flow<void> {
  if (marks.length) db.hint("gates");
  yield* db.insert("marks", marks);
}

export function hintFor(db: Db, job: Pick<Job, "stage" | "wakeAt">) {
  if (job.stage === "ready") db.hint("ready");
  if (job.wakeAt !== null) db.hint("gates");
}
