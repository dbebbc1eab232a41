// A job that has ended with an undo left is noted, so that the diagnosis finds it with no index on it.
import type { HistoryRecord } from "../backend/history.js";
import type { Change, Job } from "../backend/job.js";
import { longestDuration } from "../support/input.js";
import { isFinal } from "./stages.js";
import { owesUndo } from "./unwinding.js";

export const hasUndoLeft = (job: Job) => (job.stage === "failed" || job.stage === "cancelled") && owesUndo(job);

export const undoLeftTopic = "jobs with an undo left";

/** Whether the job comes to have an undo left, or is rid of one that it had. A retry leaves the note until its end. */
export function changesUndoLeft({ before, after }: Change): boolean {
  if (isFinal(before.stage)) return after === null && hasUndoLeft(before);
  if (after !== null && !isFinal(after.stage)) return false;
  const wasRetried = owesUndo(before) && before.settings.journal?.retriedAt !== undefined;
  return wasRetried || (after !== null && hasUndoLeft(after));
}

/** If no undo is left, it has expired already, and only replaces the earlier one. */
export const undoLeftRecord = ({ before: { id }, after }: Change, now: number): HistoryRecord => ({
  name: `undo:${id}`,
  topic: undoLeftTopic,
  at: now,
  removeAt: after && hasUndoLeft(after) ? now + longestDuration : now,
  body: id,
});
