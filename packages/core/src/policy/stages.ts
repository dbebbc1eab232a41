import type { FinalStage, Job, LiveStage, Stage } from "../backend/job.js";
import { scoped } from "../support/scoped.js";
import { isAdmitted } from "./lines.js";
import { routeFor } from "./versions.js";

const gates = ["time", "singleton", "concurrency", "ready"] as const;
export const unsuccessful = ["failed", "cancelled"] as const;
export const claimedStages = ["prefetched", "running"] as const;
export const admittedStages = ["ready", ...claimedStages] as const;
const waiting = ["held", ...unsuccessful] as const;

/** Every legal transition. A failed or cancelled job comes back only as a new enqueue. */
const transitions: Record<Stage, readonly Stage[]> = {
  strand: [...gates, ...waiting],
  time: ["strand", ...gates, ...waiting],
  singleton: [...gates, ...waiting],
  concurrency: [...gates, "paused", ...waiting],
  paused: ["time", "concurrency", ...waiting],
  ready: ["strand", "time", "concurrency", "paused", "prefetched", "running", ...waiting],
  prefetched: ["running", ...gates, "completed", ...unsuccessful],
  running: [...gates, "completed", ...unsuccessful],
  held: ["strand", ...gates, ...unsuccessful],
  completed: [],
  failed: [],
  cancelled: [],
};

export const isFinal = (stage: Stage): stage is FinalStage => transitions[stage].length === 0;
export const isClaimed = (stage: Stage) => stage === "running" || stage === "prefetched";
/** In the order in which indexes have them. SQL stores a stage as its position here. */
export const stages = Object.keys(transitions) as Stage[];
export const liveStages = stages.filter((stage) => !isFinal(stage)) as LiveStage[];
export const unclaimedStages = liveStages.filter((stage) => !isClaimed(stage));

/** Singletons with the same name, version and key are twins. This is one string for all, of up to 800 bytes. */
export const twinKeyOf = (job: Pick<Job, "name" | "singleton" | "settings">) =>
  scoped(routeFor(job.name, job.settings.version), job.singleton as string);

/** Whether the job is the one queued job of its `twinKeyOf`. */
export const isQueuedSingleton = (job: Pick<Job, "singleton" | "startedAt" | "stage">) =>
  job.singleton !== null && job.startedAt === null && !isFinal(job.stage);

export function wakeTime(job: Pick<Job, "stage" | "runAt" | "expiresAt">): number | null {
  if (isClaimed(job.stage) || isFinal(job.stage)) return null;
  return job.stage === "time" ? Math.min(job.runAt, job.expiresAt ?? job.runAt) : job.expiresAt;
}

export function moved(job: Job, stage: Stage, fields?: Partial<Job>): Job {
  if (stage !== job.stage && !transitions[job.stage].includes(stage)) {
    throw new Error(`Job ${job.id} cannot go from ${job.stage} to ${stage}`);
  }
  const after = { ...job, ...fields, stage };
  after.wakeAt = wakeTime(after);
  if (!after.settings.fairness || !isAdmitted(stage)) after.orderAt = after.runAt;
  if (!isClaimed(stage)) after.owner = after.token = null;
  if (after.settings.suspension && stage !== "time" && stage !== "held" && stage !== "strand") {
    const { suspension, ...settings } = after.settings;
    after.settings = settings;
  }
  return after;
}

type Timed = Pick<Job, "runAt" | "createdAt">;

/** A job that was due when it was enqueued stays due, even if the store's clock has since been set back. */
export const isEarly = ({ runAt, createdAt }: Timed, now: number) => runAt > now && runAt !== createdAt;

/** Whether an unfinished job's time has come, whatever else it waits for. */
export const isDue = (job: Timed & Pick<Job, "stage">, now: number) => isAdmitted(job.stage) || !isEarly(job, now);

/** The first gate that could stop the job. It keeps its strand once it has it. */
export function firstGate(job: Timed & Pick<Job, "behind" | "singleton" | "line">, now: number): LiveStage {
  if (job.behind) return "strand";
  if (isEarly(job, now)) return "time";
  if (job.singleton !== null) return "singleton";
  return job.line === null ? "ready" : "concurrency";
}

/** Sends the job through its gates again, with `fields` changed. */
export const requeued = (job: Job, now: number, fields?: Partial<Job>) =>
  moved(job, firstGate({ ...job, ...fields }, now), fields);

/** Gives a waiting job another `runAt`, keeping the gates it has passed unless it is now early. */
export function rescheduled(job: Job, runAt: number, now: number): Job {
  const stays = job.stage === "held" || (job.stage !== "time" && runAt <= now);
  return stays ? moved(job, job.stage, { runAt }) : requeued(job, now, { runAt });
}

export function compareBytes(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  let i = 0;
  while (i < shared && a.charCodeAt(i) === b.charCodeAt(i)) i++;
  if (i === shared) return Math.sign(a.length - b.length);
  const [x, y] = [a.charCodeAt(i), b.charCodeAt(i)];
  // Below the surrogates, UTF-16 sorts as UTF-8 does.
  return Math.max(x, y) < 0xd800 ? Math.sign(x - y) : Buffer.compare(Buffer.from(a), Buffer.from(b));
}

export const compareIds = (a: string, b: string) => a.length - b.length || (a < b ? -1 : a > b ? 1 : 0);

export const compareClaimOrder = (
  a: Pick<Job, "priority" | "orderAt" | "id">,
  b: Pick<Job, "priority" | "orderAt" | "id">,
) => a.priority - b.priority || a.orderAt - b.orderAt || compareIds(a.id, b.id);
