import { z } from "zod";
import type { JobQuery } from "../backend/inspection.js";
import type { Stage } from "../backend/job.js";
import { ValidationError } from "../errors.js";
import { version } from "../job/options.js";
import { liveStages } from "../policy/stages.js";
import { id, key, parse } from "../support/input.js";
import { hasEmptyPart, type Sought, soughtBy } from "./sought.js";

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
  version?: number;
  tag?: string;
  strand?: string;
  /** A strand, singleton or concurrency key. */
  key?: string;
  fairnessKey?: string;
  pipelineId?: string;
  /** That job called it, with `ctx.call`. */
  parentId?: string;
  /** This worker is running it. */
  workerId?: string;
  /** Unfinished jobs whose `runAt` has come (`true`) or has not (`false`), whatever else they wait for. */
  due?: boolean;
  /** A search: its payload contains these values, as `{ a: 1, b: [2, 3] }` contains `{ b: [3] }`. */
  payload?: unknown;
  /** A search: its payload has this text in a name or a value, in upper or lower case. */
  text?: string;
  /** An action needs this in place of an empty filter. */
  all?: true;
}

const jobFilter = z
  .strictObject({
    ids: z.array(id),
    state: z.preprocess((state) => [state].flat(), z.array(z.enum(jobStates))),
    queue: key,
    name: key,
    version,
    tag: key,
    strand: key,
    key,
    fairnessKey: key,
    pipelineId: id,
    parentId: id,
    workerId: key,
    due: z.boolean(),
    payload: z.unknown(),
    text: z.string().min(1).max(1000),
    all: z.literal(true),
  })
  .partial();

const within = (query: JobQuery, stages: readonly Stage[]): JobQuery => ({
  ...query,
  stages: stages.filter((stage) => query.stages?.includes(stage) ?? true),
});

/** What a filter asks of the store, and what it seeks in the payloads of the jobs that fit that. */
export interface Selection {
  query: JobQuery;
  sought: Sought | undefined;
}

export function selectionOf(filter: JobFilter): Selection {
  const given =
    Object(filter) === filter ? Object.fromEntries(Object.entries(filter).filter(([, v]) => v !== undefined)) : filter;
  const { state, all: _, fairnessKey, workerId, payload, text, ...fields } = parse(jobFilter, given, "filter");
  const sought = soughtBy(payload, text);
  const query: JobQuery = fields;
  if (fairnessKey !== undefined) query.tenant = fairnessKey;
  if (state) query.stages = state.flatMap((one) => stagesOf[one]);
  if (workerId !== undefined) return { query: { ...within(query, stagesOf.running), owner: workerId }, sought };
  return { query: query.due === undefined ? query : within(query, liveStages), sought };
}

/** A variable that was never set must not widen an action to other jobs, or to all of them. */
export function actionSelectionOf(filter: JobFilter, stages: readonly Stage[]): Selection {
  const { query, sought } = selectionOf(filter);
  const entries = Object.entries(filter);
  if (!entries.length) throw new ValidationError("filter", "is empty; pass { all: true } to act on every job");
  for (const [field, value] of entries) {
    if (value === undefined) throw new ValidationError(`filter.${field}`, "is undefined");
  }
  if (hasEmptyPart(filter.payload))
    throw new ValidationError("filter.payload", "has an empty object or array, which would match any");
  return { query: within(query, stages), sought };
}
