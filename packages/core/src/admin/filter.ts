import { z } from "zod";
import type { Backend } from "../backend/backend.js";
import type { LineQuery } from "../backend/inspection.js";
import type { Stage } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { tenantPrefix } from "../policy/lines.js";
import { requireFeature } from "../runtime/features.js";
import { id, key, parse } from "../support/input.js";

const stagesOf = {
  scheduled: ["time"],
  blocked: ["strand", "singleton", "concurrency", "paused"],
  ready: ["ready"],
  running: ["prefetched", "running"],
  held: ["held"],
  completed: ["completed"],
  failed: ["failed"],
  cancelled: ["cancelled"],
} satisfies Record<string, Stage[]>;

export type JobState = keyof typeof stagesOf;
export const jobStates: readonly JobState[] = Object.keys(stagesOf) as JobState[];

export const stateOf = (stage: Stage) =>
  jobStates.find((state) => (stagesOf[state] as Stage[]).includes(stage)) as JobState;

/** Matches the jobs that fit every field given. */
export interface JobFilter {
  ids?: string[];
  state?: JobState | JobState[];
  queue?: string;
  name?: string;
  tag?: string;
  strand?: string;
  /** A strand, singleton or concurrency key. */
  key?: string;
  fairnessKey?: string;
  pipelineId?: string;
  /** An action needs this in place of an empty filter. */
  all?: true;
}

const jobFilter = z
  .strictObject({
    ids: z.array(id),
    state: z.preprocess((state) => [state].flat(), z.array(z.enum(jobStates))),
    queue: key,
    name: key,
    tag: key,
    strand: key,
    key,
    fairnessKey: key,
    pipelineId: id,
    all: z.literal(true),
  })
  .partial();

export function queryOf(backend: Backend, filter: JobFilter): LineQuery {
  const given =
    Object(filter) === filter ? Object.fromEntries(Object.entries(filter).filter(([, v]) => v !== undefined)) : filter;
  const { state, all: _, fairnessKey, ...fields } = parse(jobFilter, given, "filter");
  // A backend that does not know the field might ignore it, and an action would then reach every job.
  if (fairnessKey !== undefined) requireFeature(backend, "lines");
  const query = fairnessKey === undefined ? fields : { ...fields, linePrefix: tenantPrefix(fairnessKey) };
  return state ? { ...query, stages: state.flatMap((one) => stagesOf[one]) } : query;
}

/** A variable that was never set must not widen an action to other jobs, or to all of them. */
export function actionQueryOf(backend: Backend, filter: JobFilter, stages: readonly Stage[]): LineQuery {
  const query = queryOf(backend, filter);
  const entries = Object.entries(filter);
  if (!entries.length) throw new ValidationError("filter", "is empty; pass { all: true } to act on every job");
  for (const [field, value] of entries) {
    if (value === undefined) throw new ValidationError(`filter.${field}`, "is undefined");
  }
  return { ...query, stages: stages.filter((stage) => query.stages?.includes(stage) ?? true) };
}
