import { memoize } from "../support/memoize.js";
import type { ScheduleRun } from "./runs.js";

// Swedish writes dates and times as ISO 8601 does.
const clockOf = memoize(
  200,
  (timeZone: string) => new Intl.DateTimeFormat("sv", { timeZone, dateStyle: "short", timeStyle: "medium" }),
);

/** What the zone's clocks show at that moment, such as `2030-01-31 09:00:00`. */
export const zonedTime = (at: Date, timezone: string) => clockOf(timezone).format(at);

const reasons: Partial<Record<ScheduleRun["state"], (run: ScheduleRun) => string>> = {
  merged: () => "A job with its singleton key was already queued, and stands for it",
  rejected: ({ limit }) => `Its ${limit} was reached, so no job was enqueued`,
  skipped: () => "The job of an earlier run had not finished",
  missed: () => "No worker fired it in time",
  unserved: () => "No worker takes its job, and the jobs of earlier runs are still waiting for one",
  unknown: () => "An older worker ended its job, and did not record how",
};

/** What there is to say about a run beyond its state. */
export const runText = (run: ScheduleRun) =>
  reasons[run.state]?.(run) ?? (run.error ? `${run.error.name}: ${run.error.message}` : "");
