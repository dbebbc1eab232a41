import type { StoredJob } from "../backend/job.js";
import { readFailure } from "../job/failure.js";
import { maxAttemptsOf } from "../policy/defaults.js";
import { errorsOf } from "../policy/history.js";
import { keysOf } from "../policy/lines.js";
import { idempotencyKeyOf } from "../policy/new-row.js";
import { isClaimed, isFinal } from "../policy/stages.js";
import { hasUndoLeft } from "../policy/undos-left.js";
import { isUndone } from "../policy/unwinding.js";
import { versionOf } from "../policy/versions.js";
import { decode } from "../support/json.js";
import { dateOf } from "../support/time.js";
import { type JobState, stateOf } from "./filter.js";
import type { HistoryEntry } from "./job-history.js";
import type { WaitReason } from "./wait-reason.js";

export interface JobInfo {
  id: string;
  name: string;
  version: number;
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
  /** Runs that a worker's stop has cut short, since it last snoozed or stored a step. */
  interruptions: number;
  /** Oldest first. */
  errors: {
    attempt: number;
    at: Date;
    name: string;
    message: string;
    code?: string;
    stack?: string;
    fields?: Record<string, unknown>;
    permanent?: true;
    step?: string;
    workerId?: string;
  }[];
  strand: string | null;
  singleton: string | null;
  /** The first of `concurrencyKeys`. */
  concurrencyKey: string | null;
  concurrencyKeys: string[];
  fairnessKey: string | null;
  /** What its handler gets as `ctx.idempotencyKey`. */
  idempotencyKey: string;
  pipelineId: string | null;
  /** The job whose `ctx.call` enqueued it. */
  parentId: string | null;
  /** The schedule that enqueued it, and the time for which it did. */
  schedule: string | null;
  scheduledFor: Date | null;
  /** It has stored durable steps, which `jobs.steps` gives. */
  hasSteps: boolean;
  /** How often `ctx.continueAs` has started it again. */
  continuations: number;
  /** What its steps are waiting for, between two runs. */
  suspendedOn: "sleep" | "event" | "child" | "misfit" | null;
  /** Why it will end without completing, while it runs its cleanup and undos. */
  unwinding: "cancelled" | "expired" | "crashed" | "interrupted" | "failed" | null;
  /** Once it has ended: `done` if its steps were undone, and `unfinished` if an undo is left for a retry by hand. */
  undo: "done" | "unfinished" | null;
  /** The worker that holds it. */
  workerId: string | null;
  /** It was cancelled, and its handler has not yet returned, or it is unwinding. */
  cancelling: boolean;
  supersededBy: string | null;
  createdAt: Date;
  runAt: Date;
  expiresAt: Date | null;
  startedAt: Date | null;
  finishedAt: Date | null;
}

export interface JobDetails extends JobInfo {
  /** `null` once it is running or finished. */
  waitingOn: WaitReason | null;
  /** Its failed attempts, its crashes, its end and what was done to it by hand, oldest first. */
  history: HistoryEntry[];
}

export function jobInfo(job: StoredJob): JobInfo {
  const concurrencyKeys = keysOf(job).map(({ key }) => key);
  const awaited = job.settings.suspension?.kind ?? null;
  const unwinding = (isFinal(job.stage) ? null : job.settings.journal?.unwinding?.cause) ?? null;
  return {
    id: job.id,
    name: job.name,
    version: versionOf(job),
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
    interruptions: job.interruptions,
    errors: errorsOf(job).map((error) => ({ ...readFailure(error), at: new Date(error.at) })),
    strand: job.strand,
    singleton: job.singleton,
    concurrencyKey: concurrencyKeys[0] ?? null,
    concurrencyKeys,
    fairnessKey: job.settings.fairness?.tenant ?? null,
    idempotencyKey: idempotencyKeyOf(job),
    pipelineId: job.pipelineId,
    parentId: job.settings.caller?.id ?? null,
    schedule: job.settings.run?.schedule ?? null,
    scheduledFor: dateOf(job.settings.run?.slot ?? null),
    hasSteps: job.settings.journal !== undefined,
    continuations: Number(job.settings.journal?.name.split(".")[1] ?? 0),
    suspendedOn: awaited === "call" ? "child" : awaited,
    unwinding,
    undo: isUndone(job) ? "done" : hasUndoLeft(job) ? "unfinished" : null,
    workerId: job.owner,
    cancelling: job.cancelling || unwinding === "cancelled",
    supersededBy: job.supersededBy,
    createdAt: new Date(job.createdAt),
    runAt: new Date(job.runAt),
    expiresAt: dateOf(job.expiresAt),
    startedAt: dateOf(job.startedAt),
    finishedAt: dateOf(job.finishedAt),
  };
}
