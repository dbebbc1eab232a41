import { hash } from "node:crypto";
import type { HistoryRecord } from "../backend/history.js";
import type { Change, EnqueueLimit, ScheduledRun } from "../backend/job.js";
import { lastErrorOf } from "./history.js";
import { isClaimed } from "./stages.js";

export const runsKept = 30;
/** Long enough to show the last run of a yearly schedule. */
const runLife = 400 * 86_400_000;

export const runsTopic = (schedule: string) => `runs:${hash("sha256", schedule, "base64url")}`;

/** The body of a run's record. */
export interface RunFacts {
  state: "enqueued" | "merged" | "rejected" | "skipped" | "missed" | "unserved" | "completed" | "failed" | "cancelled";
  jobId?: string;
  manual?: true;
  limit?: EnqueueLimit;
  finishedAt?: number;
  error?: { name: string; message: string };
}

export const runRecord = ({ schedule, slot, record, manual }: ScheduledRun, facts: RunFacts): HistoryRecord => ({
  name: record as string,
  topic: runsTopic(schedule),
  at: slot,
  removeAt: slot + runLife,
  body: JSON.stringify({ ...facts, manual }),
});

/** For a change that ends a job which a schedule enqueued. */
export function endOfRun({ before, after }: Change, now: number): HistoryRecord {
  const deleted = isClaimed(before.stage) ? "completed" : "cancelled";
  const state = (after?.stage ?? deleted) as RunFacts["state"];
  const last = after?.stage === "failed" ? lastErrorOf(after) : undefined;
  const error = last && { name: last.name, message: last.message.slice(0, 300) };
  return runRecord(before.settings.run as ScheduledRun, { state, jobId: before.id, finishedAt: now, error });
}
