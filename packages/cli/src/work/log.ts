import type { JobSummary, Worker } from "@strandwork/core";
import { muteConsoleLog } from "@strandwork/core/internal";
import { messageOf } from "../failure.js";
import { print } from "../terminal/output.js";
import { clip, span, withoutPasswords } from "../terminal/text.js";

export const logLevels = ["debug", "info", "warn", "error", "silent"] as const;
type Level = (typeof logLevels)[number];

export interface LogOptions {
  logLevel: Level;
  json?: boolean;
}

export type Log = (level: Exclude<Level, "silent">, message: string, details?: Record<string, unknown>) => void;

export function createLog({ logLevel, json }: LogOptions): Log {
  return (level, message, details = {}) => {
    if (logLevels.indexOf(level) < logLevels.indexOf(logLevel)) return;
    const time = new Date().toISOString();
    if (json) return print(JSON.stringify({ time, level, pid: process.pid, message, ...details }));
    const pairs = Object.entries(details).map(([name, value]) => ` ${name}=${JSON.stringify(value)}`);
    print(`${time} ${level.padEnd(5)} [${process.pid}] ${message}${pairs.join("")}`);
  };
}

export const errorText = (error: unknown) => clip(withoutPasswords(messageOf(error)), 500);

const about = ({ id, name, attempt }: JobSummary) => ({ id, name, attempt });

/** From events rather than through a logger, so that it also works on a client that the application made. */
export function logEvents(worker: Worker, log: Log, { logLevel }: LogOptions) {
  muteConsoleLog();
  if (logLevel === "debug") {
    worker
      .on("started", ({ job }) => log("debug", "Job started", about(job)))
      .on("completed", ({ job, duration }) => log("debug", "Job completed", { ...about(job), took: span(duration) }))
      .on("snoozed", ({ job, delay }) => log("debug", "Job snoozed", { ...about(job), retryIn: span(delay) }))
      .on("suspended", ({ job, step }) => log("debug", "Job is waiting", { ...about(job), step }))
      .on("continued", ({ job }) => log("debug", "Job starts again with a new payload", about(job)));
  }
  worker
    .on("log", ({ job, message, fields }) => log("info", message, { ...about(job), ...(fields && { fields }) }))
    .on("retrying", ({ job, error, delay }) =>
      log("warn", "Job attempt failed", { ...about(job), retryIn: span(delay), error: errorText(error) }),
    )
    .on("failed", ({ job, error }) => log("error", "Job failed", { ...about(job), error: errorText(error) }))
    .on("unwinding", ({ job, error }) => log("warn", "Job is unwinding", { ...about(job), error: errorText(error) }))
    .on("misfit", ({ job, step, repeated }) =>
      log(repeated ? "debug" : "warn", "A job's handler does not ask for its stored step", { ...about(job), step }),
    )
    .on("cancelled", ({ job }) => log("info", "Job cancelled", about(job)))
    .on("released", ({ job, reason }) => log("warn", "Job given back", { ...about(job), reason }))
    .on("abandoned", ({ job }) => log("error", "A handler ignored its abort, so its job keeps its keys", about(job)))
    .on("crashed", ({ job, error }) => log("warn", "Job crashed", { ...about(job), error: errorText(error) }))
    .on("blocked", ({ message }) => log("warn", message))
    .on("lost", ({ job }) => log("warn", "Job was taken from this worker", about(job)))
    .on("recovered", ({ count }) => log("warn", "Freed the jobs of a lost worker", { count }))
    .on("error", ({ error }) => log("error", "Worker error", { error: errorText(error) }));
}
