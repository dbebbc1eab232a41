import { hostname } from "node:os";
import type { WorkerDetails } from "../../backend/backend.js";
import { storeFormat } from "../../policy/defaults.js";
import type { WorkerContext } from "../context.js";

/** What a worker tells other processes that it takes and runs. */
export function detailsOf({
  abandoned,
  config,
  executions,
  inboxWatch,
  stopping,
  usualRuns,
}: WorkerContext): WorkerDetails {
  const { queues, names, concurrency, plans, lease, minPriority, maxPriority } = config;
  const inboxStall = inboxWatch.stall;
  const usual = usualRuns.list();
  const { records } = abandoned;
  return {
    host: hostname(),
    pid: process.pid,
    queues,
    names,
    pipelines: [...new Set(plans.map((plan) => plan.name))],
    ...(minPriority !== undefined && { minPriority }),
    ...(maxPriority !== undefined && { maxPriority }),
    ...(stopping && { stopping }),
    concurrency,
    running: executions.size,
    lease,
    ...(usual.length > 0 && { usualRuns: usual }),
    ...(inboxStall && { inboxStall }),
    ...(records.length > 0 && { abandoned: records }),
    format: storeFormat,
  };
}

export const sendHeartbeat = (worker: WorkerContext) =>
  worker.backend.heartbeat(worker.id, worker.config.lease, detailsOf(worker));
