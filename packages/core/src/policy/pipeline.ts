import type { Nudge } from "../backend/job.js";
import type { Pipeline, Sequel } from "../backend/pipelines.js";

/** The topic of a pipeline's last result. */
export const outputTopic = "output";

/** The topic of completions that feed no fan-in. */
export const doneTopic = "";

export const pipelineNudge = (pipelineId: string, topic = ""): Nudge => ({
  kind: "pipeline",
  key: `${pipelineId}/${topic}`,
});

/** The nudges to store with these sequels, besides those of their jobs. */
export function sequelNudges(sequels: Sequel[]): Nudge[] {
  const nudges = sequels.flatMap(({ pipelineId, records }) =>
    records.map(({ topic }) => pipelineNudge(pipelineId, topic)),
  );
  return [...new Map(nudges.map((nudge) => [nudge.key, nudge])).values()];
}

const freshRun = {
  status: "pending",
  startedAt: null,
  finishedAt: null,
  reason: null,
  haltCode: null,
  removeAt: null,
} as const;

export function newPipeline(start: Pick<Pipeline, "name" | "plan" | "input">, now: number): Omit<Pipeline, "id"> {
  const { name, plan, input } = start;
  return { name, plan, input, ...freshRun, number: 1, createdAt: now, earlierRuns: [], output: null };
}

export const isUnderWay = ({ status }: Pick<Pipeline, "status">) => status === "pending" || status === "in_progress";

export function endPipeline(pipeline: Pipeline, status: "completed" | "halted" | "cancelled", now: number): Pipeline {
  const keep = status === "halted" ? pipeline.plan.keepHalted : pipeline.plan.keep;
  return { ...pipeline, status, haltCode: null, finishedAt: now, removeAt: keep === null ? null : now + keep };
}

/**
 * By how much `prune` puts off the removal of a pipeline one of whose jobs unwinds or has an undo left. That may wait
 * long for an operator, and must not keep other pipelines from their turn.
 */
export const undoRecheck = 3_600_000;

/** One that is past its retention may be half deleted already. */
const isKept = ({ removeAt }: Pipeline, now: number) => removeAt === null || removeAt > now;

/** Admission then cancels its jobs. Gives `null` if it is too late. */
export function cancelPipeline(pipeline: Pipeline, now: number): Pipeline | null {
  const open = isUnderWay(pipeline) || (pipeline.status === "halted" && isKept(pipeline, now));
  return open ? endPipeline(pipeline, "cancelled", now) : null;
}

/** Opens the next run. Gives `null` unless the pipeline is halted, and within its retention at `now`. */
export function revivePipeline(pipeline: Pipeline, now: number): Pipeline | null {
  const { number, status, startedAt, finishedAt, reason } = pipeline;
  if (status !== "halted" || !isKept(pipeline, now)) return null;
  const earlierRuns = [...pipeline.earlierRuns, { number, status, startedAt, finishedAt, reason }];
  return { ...pipeline, ...freshRun, number: number + 1, earlierRuns };
}
