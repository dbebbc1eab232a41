import type { WorkerContext } from "./context.js";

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
}

export function healthOf({ config, executions, lease }: WorkerContext, ending?: "stopping" | "stopped"): WorkerHealth {
  const state = ending ?? (lease.healthy ? "working" : "disconnected");
  const [live, ready] = [state !== "stopped", state === "working"];
  return { state, live, ready, running: executions.size, concurrency: config.concurrency };
}
