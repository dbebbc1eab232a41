import type { Backend } from "../backend/backend.js";
import type { StoredJob } from "../backend/job.js";
import { handlerName } from "../policy/cursor.js";
import { maxAttemptsOf } from "../policy/defaults.js";
import { isClaimed, isEarly } from "../policy/stages.js";
import { decode } from "../support/json.js";
import { dateOf } from "../support/time.js";
import { type JobState, stateOf } from "./filter.js";
import { liveWorkers, serves } from "./workers.js";

export interface JobInfo {
  id: string;
  name: string;
  queue: string;
  tag: string;
  priority: number;
  state: JobState;
  payload: unknown;
  result: unknown;
  progress: unknown;
  /** Those that have ended, and the one that is running. */
  attempts: number;
  maxAttempts: number;
  crashes: number;
  /** Oldest first. */
  errors: { attempt: number; at: Date; name: string; message: string; code?: string; stack?: string }[];
  strand: string | null;
  singleton: string | null;
  concurrencyKey: string | null;
  pipelineId: string | null;
  /** The worker that holds it. */
  workerId: string | null;
  /** It was cancelled, and its handler has not yet returned. */
  cancelling: boolean;
  supersededBy: string | null;
  createdAt: Date;
  runAt: Date;
  expiresAt: Date | null;
  startedAt: Date | null;
  finishedAt: Date | null;
}

export type WaitReason =
  | { reason: "strand" | "singleton"; key: string; jobId: string }
  | { reason: "performLimit"; key: string; limit: number; jobId: string | null }
  | { reason: "performThrottle"; key: string; limit: number; per: number }
  /** An earlier waiter of its concurrency key does not fit yet. */
  | { reason: "turn"; key: string }
  | { reason: "time"; until: Date }
  | { reason: "paused"; queue: string }
  | { reason: "held" }
  /** Nothing is in its way, but no worker has taken it yet. `workers` is how many could. */
  | { reason: "worker"; workers: number };

export interface JobDetails extends JobInfo {
  /** `null` once it is running or finished. */
  waitingOn: WaitReason | null;
}

export function jobInfo(job: StoredJob): JobInfo {
  return {
    id: job.id,
    name: job.name,
    queue: job.queue,
    tag: job.tag,
    priority: job.priority,
    state: stateOf(job.stage),
    payload: decode(job.payload),
    result: decode(job.result),
    progress: decode(job.progress),
    attempts: job.attempts + (isClaimed(job.stage) ? 1 : 0),
    maxAttempts: maxAttemptsOf(job.settings),
    crashes: job.crashes,
    errors: job.errors.map((error) => ({ ...error, at: new Date(error.at) })),
    strand: job.strand,
    singleton: job.singleton,
    concurrencyKey: job.concurrencyKey,
    pipelineId: job.pipelineId,
    workerId: job.owner,
    cancelling: job.cancelling,
    supersededBy: job.supersededBy,
    createdAt: new Date(job.createdAt),
    runAt: new Date(job.runAt),
    expiresAt: dateOf(job.expiresAt),
    startedAt: dateOf(job.startedAt),
    finishedAt: dateOf(job.finishedAt),
  };
}

/** `examined`: admission has seen the job or is about to. Only then can a throttle be inferred from its waiting. */
async function concurrencyReason(
  backend: Backend,
  job: StoredJob,
  key: string,
  examined: boolean,
): Promise<WaitReason | undefined> {
  const { performLimit, performThrottle } = job.settings;
  const limit = (await backend.listLimits()).find((set) => set.key === key)?.limit ?? performLimit;
  const holding = { concurrencyKey: key, stages: ["ready" as const, "prefetched" as const, "running" as const] };
  if (limit !== undefined && (await backend.countJobs(holding, limit)) >= limit) {
    const [jobId = null] = await backend.findIds(holding, { limit: 1 });
    return { reason: "performLimit", key, limit, jobId };
  }
  if (!examined) return;
  if (performThrottle) return { reason: "performThrottle", key, ...performThrottle };
  if (await backend.countJobs(holding, 1)) return { reason: "turn", key };
}

/** Goes by what is really in the job's way, since its stage may not have caught up. */
export async function waitReason(backend: Backend, job: StoredJob): Promise<WaitReason | null> {
  if (job.stage === "held") return { reason: "held" };
  if (isClaimed(job.stage) || job.finishedAt !== null) return null;
  if (job.behind && job.strand !== null) {
    const jobId = await backend.strandHead(job.strand);
    if (jobId !== null && jobId !== job.id) return { reason: "strand", key: job.strand, jobId };
  }
  const { now, admitAt } = await backend.peek();
  if (isEarly(job, now)) return { reason: "time", until: new Date(job.runAt) };
  if (job.singleton !== null && job.stage !== "ready") {
    const [jobId] = await backend.findIds(
      { singleton: job.singleton, stages: ["prefetched", "running"] },
      { limit: 1 },
    );
    if (jobId !== undefined) return { reason: "singleton", key: job.singleton, jobId };
  }
  if ((await backend.pausedQueues()).includes(job.queue)) return { reason: "paused", queue: job.queue };
  const workers = await liveWorkers(backend, now);
  if (job.concurrencyKey !== null && job.stage !== "ready") {
    const examined = workers.length > 0 || admitAt === null || admitAt > now;
    const reason = await concurrencyReason(backend, job, job.concurrencyKey, examined);
    if (reason) return reason;
  }
  const able = workers.filter((worker) => serves(worker, job.queue, handlerName(job)));
  return { reason: "worker", workers: able.length };
}
