import type { JobSummary } from "../job/context.js";
import type { WorkerContext } from "./context.js";
import { summaryOf } from "./settling/ending.js";

export interface WorkerHealth {
  /** `disconnected`: the database did not take its latest heartbeat. It keeps trying, so a restart would not help. */
  state: "working" | "disconnected" | "stopping" | "stopped";
  /** It has not stopped. */
  live: boolean;
  /** It is taking jobs. */
  ready: boolean;
  /** How many handlers are running, and how many may. */
  running: number;
  concurrency: number;
  /** Present while there are jobs whose handlers ignored an abort and still run, and which keep their keys. */
  abandoned?: JobSummary[];
}

export function healthOf(worker: WorkerContext, ending?: "stopping" | "stopped"): WorkerHealth {
  const { config, executions, lease } = worker;
  const abandoned = worker.abandoned.kept.map(({ held }) => summaryOf(held.claim));
  const state = ending ?? (lease.healthy ? "working" : "disconnected");
  const [live, ready] = [state !== "stopped", state === "working"];
  return {
    state,
    live,
    ready,
    running: executions.size,
    concurrency: config.concurrency,
    ...(abandoned.length > 0 && { abandoned }),
  };
}
