import type { Client, JobDetails, JobInfo, JobStep } from "@strandwork/core";
import { misfitAt } from "@strandwork/core/internal";
import { table } from "../terminal/layout.js";
import { clip, plural, preview, quote, relative, span } from "../terminal/text.js";

/** A longer timeline shows its start, its end, and some of the steps between that have not completed or do not fit. */
const shown = { first: 10, last: 30, notable: 20 };

export const allSteps = async (client: Client, job: JobInfo) =>
  job.hasSteps ? client.jobs.steps(job.id, { limit: 25_000 }) : [];

function outcomeOf({ state, kind, result, error, event, until }: JobStep, now: number): string {
  if (error) return clip(`${error.name}: ${error.message}`, 80);
  if (state !== "waiting") return preview(result, 80);
  if (kind === "sleep") return `wakes ${relative(until, now)}`;
  return kind === "event" ? `for ${quote(event ?? "")}${until ? `, times out ${relative(until, now)}` : ""}` : "";
}

const triesOf = ({ attempts, crashes }: JobStep) =>
  [attempts, crashes && `${crashes} crashed`].filter(Boolean).join(", and ");

export function stepLines(job: JobDetails, steps: JobStep[], now: number): string[] {
  const between = steps.slice(shown.first, -shown.last);
  const notable = new Set(
    between.filter(({ state }) => state !== "completed" && state !== "timedOut").slice(0, shown.notable),
  );
  const left = new Set(between.filter((step) => !notable.has(step) && !misfitAt(job, step)));
  const lines = table(
    steps.filter((step) => !left.has(step)),
    {
      step: (step) => `${step.kind === "undo" ? "undo of " : ""}${clip(step.name, 50)}`,
      kind: (step) => (step.childId ? `call of job ${step.childId}` : step.kind),
      state: (step) => `${step.state.replace("timedOut", "timed out")}${misfitAt(job, step) ? ", DOES NOT FIT" : ""}`,
      tries: triesOf,
      began: (step) => relative(step.startedAt, now),
      took: (step) =>
        step.kind === "patch" ? "" : step.finishedAt && span(step.finishedAt.getTime() - step.startedAt.getTime()),
      outcome: (step) => outcomeOf(step, now),
    },
  );
  return left.size
    ? [...lines, `This leaves out ${plural(left.size, "step")} in the middle. Add --json to get them all.`]
    : lines;
}
