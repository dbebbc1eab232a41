import type { Job } from "../backend/job.js";

export type HaltCode = "step_failed" | "step_cancelled" | "unknown_shape";

// A run stores only its reason, and its code is read back from that. So these wordings are part of the stored format.

export function haltReason(job: Job): string {
  const cause = job.stage === "failed" ? `failed: ${job.errors.at(-1)?.message}` : "was cancelled";
  return `Step ${JSON.stringify(job.name)} (job ${job.id}) ${cause}`;
}

export const unknownShapeMessage = (pipeline: string) =>
  `The definition of pipeline ${JSON.stringify(pipeline)} has changed: no live worker has the one that this run began ` +
  "with, which may be older or newer than theirs. Give the workers that definition and revive the run, or cancel it.";

export function haltCode(reason: string): HaltCode {
  const cause = reason.replace(/^Step "(?:[^"\\]|\\.)*" \(job \d+\) /, "");
  if (cause === "was cancelled") return "step_cancelled";
  return /^failed: The definition of pipeline ".*" has changed/.test(cause) ? "unknown_shape" : "step_failed";
}
