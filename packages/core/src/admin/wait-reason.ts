import type { Backend, WorkerRecord } from "../backend/backend.js";
import type { JobQuery } from "../backend/inspection.js";
import type { Stage, StoredJob, Suspension } from "../backend/job.js";
import { handlerName } from "../policy/cursor.js";
import { isLined, keysOf, tenantPrefix } from "../policy/lines.js";
import { hasSingletonKey, holdsBack } from "../policy/singleton-key.js";
import { isClaimed, isEarly, liveStages } from "../policy/stages.js";
import { readJobs } from "./read-jobs.js";
import { liveWorkers, serves } from "./workers.js";

export type WaitReason =
  | { reason: "strand" | "singleton"; key: string; jobId: string }
  | { reason: "performLimit"; key: string; limit: number; jobId: string | null }
  | { reason: "performThrottle"; key: string; limit: number; per: number }
  /** An earlier waiter of its concurrency key does not fit yet. */
  | { reason: "turn"; key: string }
  /** `limits.pause` was called for its concurrency key. */
  | { reason: "keyPaused"; key: string; until: Date }
  /** It waits for its fairness key's turn, or behind that key's earlier jobs. */
  | { reason: "fairness"; key: string }
  /** `tenants.limit` or `tenants.pause` was called for its fairness key. */
  | { reason: "tenantLimit"; key: string; limit: number }
  | { reason: "tenantPaused"; key: string; until: Date }
  | { reason: "time"; until: Date }
  /** A durable step is waiting. `until` is when the job wakes at the latest, and `steps` is how many wait in all. */
  | { reason: "sleep"; step: string; steps: number; until: Date }
  | { reason: "event"; step: string; steps: number; until: Date | null; key: string }
  | { reason: "child"; step: string; steps: number; until: Date | null; jobId: string }
  /** Its handler does not ask for the stored `step`, and has `asked` for another, if any. It is tried again at `until`. */
  | { reason: "misfit"; step: string; asked: string | null; until: Date }
  | { reason: "paused"; queue: string }
  | { reason: "held" }
  /** Nothing is in its way, but no worker has taken it yet. `workers` is how many could. */
  | { reason: "worker"; workers: number };

const holding: Stage[] = ["ready", "prefetched", "running"];
const holdersOf = (key: string) => ({ concurrencyKey: key, stages: holding });

async function tenantReason(backend: Backend, key: string): Promise<WaitReason | undefined> {
  const [pause] = await backend.pauses.list([tenantPrefix(key)]);
  if (pause) return { reason: "tenantPaused", key, until: new Date(pause.until) };
  const limit = (await backend.listLimits()).find(({ tenant }) => tenant === key)?.limit;
  const holders: JobQuery = { tenant: key, stages: holding };
  if (limit !== undefined && (await backend.countJobs(holders, limit)) >= limit)
    return { reason: "tenantLimit", key, limit };
}

/** `examined`: admission has seen the job or is about to. Only then can a throttle be inferred from its waiting. */
async function concurrencyReason(backend: Backend, job: StoredJob, examined: boolean): Promise<WaitReason | undefined> {
  const keys = keysOf(job);
  if (!keys.length) return;
  const [pause] = await backend.pauses.list(keys.map(({ key }) => key));
  if (pause) return { reason: "keyPaused", key: pause.key, until: new Date(pause.until) };
  const overrides = await backend.listLimits();
  const line = isLined(job.settings) ? await backend.lines.get(job.line as string) : undefined;
  const awaited = line === undefined ? keys[0] : keys.find(({ key }) => key === line?.details.place);
  const limits = keys.map(({ key, performLimit }) => ({
    key,
    limit: overrides.find((set) => set.key === key)?.limit ?? performLimit,
  }));
  // A key that is stopped says most, and then the one at which admission left the job.
  const rank = ({ key, limit }: (typeof limits)[number]) => (limit === 0 ? 0 : key === awaited?.key ? 1 : 2);
  for (const { key, limit } of limits.sort((a, b) => rank(a) - rank(b))) {
    if (limit === undefined || (await backend.countJobs(holdersOf(key), limit)) < limit) continue;
    const [jobId = null] = await backend.findIds(holdersOf(key), { limit: 1 });
    return { reason: "performLimit", key, limit, jobId };
  }
  if (!examined || !awaited) return;
  if (awaited.performThrottle) return { reason: "performThrottle", key: awaited.key, ...awaited.performThrottle };
  if (await backend.countJobs(holdersOf(awaited.key), 1)) return { reason: "turn", key: awaited.key };
}

function stepReason({ kind, step, waiting: steps, timed, event, childId, asked }: Suspension, runAt: Date): WaitReason {
  if (kind === "misfit") return { reason: "misfit", step, asked: asked ?? null, until: runAt };
  if (kind === "sleep") return { reason: "sleep", step, steps, until: runAt };
  const until = timed ? runAt : null;
  if (kind === "event") return { reason: "event", step, steps, until, key: event as string };
  return { reason: "child", step, steps, until, jobId: childId as string };
}

/** A key has at most two or three unfinished jobs of each name. */
async function singletonHolder(backend: Backend, job: StoredJob, singleton: string): Promise<string | undefined> {
  const ids = await backend.findIds({ singleton, stages: liveStages }, { limit: 1000 });
  for await (const other of readJobs(backend, ids, { stages: liveStages })) if (holdsBack(other, job)) return other.id;
}

const takesPriority = ({ details }: WorkerRecord, { priority }: StoredJob) =>
  priority >= (details.minPriority ?? priority) && priority <= (details.maxPriority ?? priority);

/** Goes by what is really in the job's way, since its stage may not have caught up. */
export async function waitReason(backend: Backend, job: StoredJob): Promise<WaitReason | null> {
  if (job.stage === "held") return { reason: "held" };
  if (isClaimed(job.stage) || job.finishedAt !== null) return null;
  if (job.behind && job.strand !== null) {
    const jobId = await backend.strandHead(job.strand);
    if (jobId !== null && jobId !== job.id) return { reason: "strand", key: job.strand, jobId };
  }
  const { now, admitAt } = await backend.peek();
  if (job.stage !== "ready" && isEarly(job, now)) {
    const { suspension } = job.settings;
    const until = new Date(job.runAt);
    return suspension ? stepReason(suspension, until) : { reason: "time", until };
  }
  if (job.singleton !== null && !hasSingletonKey(job.stage)) {
    const jobId = await singletonHolder(backend, job, job.singleton);
    if (jobId !== undefined) return { reason: "singleton", key: job.singleton, jobId };
  }
  if ((await backend.pausedQueues()).includes(job.queue)) return { reason: "paused", queue: job.queue };
  const workers = await liveWorkers(backend, now);
  const able = workers.filter((worker) => serves(worker, job.queue, handlerName(job)) && takesPriority(worker, job));
  // It has stepped aside, so it waits for no key.
  if (job.stage === "paused" && workers.length && !able.length) return { reason: "worker", workers: 0 };
  const { fairness } = job.settings;
  if (job.line !== null && job.stage !== "ready") {
    const examined = workers.length > 0 || admitAt === null || admitAt > now;
    const reason =
      (fairness && (await tenantReason(backend, fairness.tenant))) ?? (await concurrencyReason(backend, job, examined));
    if (reason) return reason;
  }
  if (fairness && job.stage !== "ready" && able.length) return { reason: "fairness", key: fairness.tenant };
  return { reason: "worker", workers: able.length };
}
