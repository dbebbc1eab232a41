import type { JobRow, NewJob } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { keysOf } from "./lines.js";

type Twin = Pick<JobRow, "name" | "strand" | "concurrencyKey" | "runAt" | "settings">;
type Update = Pick<JobRow, "runAt"> & Partial<Pick<JobRow, "payload" | "priority" | "expiresAt" | "settings">>;

const fixed: Record<string, (job: Omit<Twin, "runAt">) => unknown> = {
  name: (job) => job.name,
  strand: (job) => job.strand,
  concurrencyKey: (job) => JSON.stringify(keysOf(job).map(({ key }) => key)),
  "fairness key": (job) => job.settings.fairness?.tenant,
};

/** What a singleton changes in the queued job of its key, if anything. */
export function mergeIntoTwin(job: NewJob, twin: Twin, now: number): Update | undefined {
  const runAt = job.runAt ?? now + job.delay;
  const mode = job.settings.onConflict ?? "useEarliest";
  if (mode === "useEarliest") return runAt < twin.runAt ? { runAt } : undefined;
  if (mode !== "overwrite" && mode !== "replace") return undefined;
  for (const [field, read] of Object.entries(fixed)) {
    if (read(job) !== read(twin)) {
      const queued = `the queued job of ${JSON.stringify(job.singleton)}`;
      const verb = mode === "overwrite" ? "an overwrite" : "a replace";
      throw new ValidationError("singleton", `${verb} cannot change the ${field} of ${queued}`);
    }
  }
  const { payload, priority, expiresAt } = job;
  // A twin that was retried by hand may have stored steps, which belong to the payload that it had.
  const { journal, ...settings } = twin.settings;
  if (mode === "overwrite") return { runAt, payload, ...(journal && { settings }) };
  for (const option of ["maxAttempts", "backoff", "maxCrashes", "timeout"] as const) {
    if (job.settings[option] === undefined) delete settings[option];
    else Object.assign(settings, { [option]: job.settings[option] });
  }
  return { runAt, payload, priority, expiresAt, settings };
}
