import type { JobFilter } from "../admin/filter.js";
import type { Inbox } from "../admin/inbox.js";
import type { Jobs } from "../admin/jobs.js";
import type { Limits } from "../admin/limits.js";
import type { Queues } from "../admin/queues.js";
import type { Tenants } from "../admin/tenants.js";
import type { Workers } from "../admin/workers.js";
import type { Backend } from "../backend/backend.js";
import type { Pipelines } from "../pipelines/pipelines.js";
import type { Schedules } from "../schedules/schedules.js";
import { number, plural } from "../support/words.js";

/** Something that needs an operator's attention. A later release may add kinds. */
export interface Problem {
  kind:
    | "unserved"
    | "inbox"
    | "inboxStalled"
    | "paused"
    | "backlog"
    | "lost"
    | "slow"
    | "abandoned"
    | "endless"
    | "misfit"
    | "undoLeft"
    | "blocked"
    | "stopped"
    | "unusedLimit"
    | "held"
    | "retrying"
    | "failed"
    | "halted"
    | "oldVersion"
    | "overdue";
  /** `error`: work has failed, or has no worker to do it. `warning`: work waits, perhaps on purpose. */
  level: "error" | "warning";
  message: string;
  // What it is about.
  queue?: string;
  name?: string;
  /** Only for a name that has had a version above 1. */
  version?: number;
  key?: string;
  /** A fairness key. */
  tenant?: string;
  jobId?: string;
  /** The name of a durable step. */
  step?: string;
  workerId?: string;
  pipelineId?: string;
  schedule?: string;
}

/** The parts of a client that a diagnosis reads. */
export interface Sources {
  backend: Backend;
  jobs: Jobs;
  queues: Queues;
  workers: Workers;
  limits: Limits;
  tenants: Tenants;
  inbox: Inbox;
  schedules: Schedules;
  pipelines: Pipelines;
}

export type Check = (client: Sources, now: number) => AsyncGenerator<Problem>;

/** Counting stops here, so that a look at a vast backlog stays quick. */
export const countLimit = 10_000;
/** When a whole queue is behind, everything in it is, and a long list would bury the cause. */
export const worst = { limit: 5, sample: countLimit };
export const longWait = 60_000;

export const counted = (n: number, noun: string, atLeast = n >= countLimit) =>
  atLeast ? `${number(n)}+ ${noun}s` : plural(n, noun);

/** The largest groups, each with its count in words. */
export async function groupsOf(
  { jobs }: Sources,
  field: Parameters<Jobs["countBy"]>[0],
  filter: JobFilter,
  limit: number,
) {
  const groups = await jobs.countBy(field, filter, { limit, sample: countLimit });
  const sampled = groups.length > 0 && (await jobs.count(filter, { max: countLimit })) === countLimit;
  return groups.map(({ value, count }) => ({ value, some: (noun = "job") => counted(count, noun, sampled) }));
}

export async function oneOf({ jobs }: Sources, filter: JobFilter, order: "asc" | "desc" = "asc") {
  const [id] = await jobs.ids(filter, { limit: 1, order });
  return id ? jobs.get(id) : null;
}
