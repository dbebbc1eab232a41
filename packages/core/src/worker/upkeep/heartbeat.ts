import { hostname } from "node:os";
import { storeFormat } from "../../policy/defaults.js";
import type { WorkerContext } from "../context.js";

/** Renews the worker's lease, and tells other processes what it takes and runs. */
export function sendHeartbeat({
  backend,
  config,
  executions,
  id,
  inboxWatch,
  usualRuns,
}: WorkerContext): Promise<void> {
  const { queues, names, concurrency, plans, lease } = config;
  const inboxStall = inboxWatch.stall;
  const usual = usualRuns.list();
  return backend.heartbeat(id, lease, {
    host: hostname(),
    pid: process.pid,
    queues,
    names,
    pipelines: [...new Set(plans.map((plan) => plan.name))],
    concurrency,
    running: executions.size,
    lease,
    ...(usual.length > 0 && { usualRuns: usual }),
    ...(inboxStall && { inboxStall }),
    format: storeFormat,
  });
}
