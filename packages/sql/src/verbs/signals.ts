// How a write tells admission and the workers that there is work.
import type { Flow, Job, Mark, Nudge } from "@strandwork/core/backend";
import type { Session } from "../statements/session.js";

export const nudgeCells = { kind: (nudge: Nudge) => nudge.kind, name: (nudge: Nudge) => nudge.key };

export function* nudge(db: Session, nudges: Nudge[]): Flow<void> {
  if (nudges.length) db.hints.add("gates");
  yield* db.insert("nudges", nudges, nudgeCells);
}

export function* mark(db: Session, marks: Mark[]): Flow<void> {
  if (marks.length) db.hints.add("gates");
  yield* db.insert("marks", marks, {
    kind: (one) => one.kind,
    name: (one) => one.key,
    expires_at: (one) => one.expiresAt,
  });
}

export function hintFor(db: Session, job: Pick<Job, "stage" | "wakeAt">) {
  if (job.stage === "ready") db.hints.add("ready");
  if (job.wakeAt !== null) db.hints.add("gates");
}
