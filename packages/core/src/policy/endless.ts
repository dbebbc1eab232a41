// Runs that use no attempt, and so could go on for ever: those that a stop interrupts, and those that snooze.
import type { HistoryRecord } from "../backend/history.js";
import type { Change, Job } from "../backend/job.js";

/** How many of each in a row are ordinary. From then on the diagnosis names the job. */
export const usual = { interruptions: 2, hastySnoozes: 10 };

/** A snooze is hasty if it would start the job again within this many milliseconds of when it was last due. */
const hasty = 1000;

/** Each hasty snooze beyond the usual waits twice as long as the last, up to a second. */
export function snoozed(job: Job, delay: number, now: number): Partial<Job> {
  const hastySnoozes = now + delay - job.runAt < hasty ? Math.min(job.hastySnoozes + 1, 2 ** 30) : 0;
  const beyond = hastySnoozes - usual.hastySnoozes;
  const least = beyond > 0 ? Math.min(hasty, 25 * 2 ** beyond) : 0;
  return { runAt: now + Math.max(delay, least), hastySnoozes, interruptions: 0 };
}

export const endlessTopic = "endless jobs";

/** Whether to note the job for the diagnosis, which then needs no index on these counts. */
export const looksEndless = ({ before, after }: Change) =>
  after !== null &&
  (after.interruptions > Math.max(before.interruptions, usual.interruptions) ||
    (after.hastySnoozes > before.hastySnoozes && after.hastySnoozes % 1000 === usual.hastySnoozes + 1));

export const endlessRecord = ({ id }: Job, now: number): HistoryRecord => ({
  name: `endless:${id}`,
  topic: endlessTopic,
  at: now,
  // Longer than a monthly drain leaves between its runs.
  removeAt: now + 35 * 86_400_000,
  body: id,
});
