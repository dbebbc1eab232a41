import type { Job } from "../backend/job.js";
import type { HaltCode, Pipeline } from "../backend/pipelines.js";
import { PermanentError } from "../errors.js";
import { lastErrorOf } from "./history.js";

export function unknownShapeError(pipeline: string): Error {
  const message =
    `The definition of pipeline ${JSON.stringify(pipeline)} has changed: no live worker has the one that this run began ` +
    "with, which may be older or newer than theirs. Give the workers that definition and revive the run, or cancel it.";
  return Object.assign(new PermanentError(message), { code: "unknown_shape" satisfies HaltCode });
}

/** Why this failed or cancelled step halts its run. */
export function haltOf(job: Job): Pick<Pipeline, "reason" | "haltCode"> {
  const step = `Step ${JSON.stringify(job.name)} (job ${job.id})`;
  if (job.stage !== "failed") return { reason: `${step} was cancelled`, haltCode: "step_cancelled" };
  const { message, code } = lastErrorOf(job) ?? {};
  return { reason: `${step} failed: ${message}`, haltCode: code === "unknown_shape" ? code : "step_failed" };
}
