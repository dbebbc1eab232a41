import { hostname } from "node:os";
import { storeFormat } from "../../policy/defaults.js";
import type { WorkerContext } from "../context.js";

/** Renews the worker's lease, and tells other processes what it takes and runs. */
export function sendHeartbeat({ backend, config, executions, id, inboxWatch }: WorkerContext): Promise<void> {
  const { queues, names, concurrency, plans, lease } = config;
  const inboxStall = inboxWatch.stall;
  return backend.heartbeat(id, lease, {
    host: hostname(),
    pid: process.pid,
    queues,
    names,
    pipelines: [...new Set(plans.map((plan) => plan.name))],
    concurrency,
    running: executions.size,
    lease,
    ...(inboxStall && { inboxStall }),
    format: storeFormat,
  });
}
