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
  const { queues, names, versions, concurrency, plans, lease, minPriority, maxPriority } = config;
  const inboxStall = inboxWatch.stall;
  const usual = usualRuns.list();
  const { records } = abandoned;
  const pipelines = [...new Set(plans.map((plan) => plan.name))];
  const halting = pipelines.filter((name) => !plans.some((plan) => plan.name === name && plan.waits));
  return {
    host: hostname(),
    pid: process.pid,
    queues,
    names,
    ...(versions.length > 0 && { versions }),
    pipelines,
    ...(halting.length > 0 && { halting }),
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
