import type { Backend } from "../backend/backend.js";
import { UnsupportedError } from "../errors.js";
import type { Middleware } from "../job/context.js";
import { defuse } from "../support/callbacks.js";
import type { Worker } from "../worker/worker.js";
import type { Client } from "./client.js";

type Log = (details: object, message: string) => void;

/** The part of pino's interface that Strandwork uses. */
export interface Logger {
  debug: Log;
  info: Log;
  warn: Log;
  error: Log;
}

/** Hooks for tracing and metrics. `@strandwork/core/otel` makes one. */
export interface Telemetry {
  /** Wraps each enqueue. Call `store` at once, with the trace context to keep with the jobs, and return what it gives. */
  enqueue<T>(jobs: readonly { name: string; queue: string }[], store: (trace?: Record<string, string>) => T): T;
  /** Runs outside all other middleware. */
  middleware: Middleware;
  /** Called with each of the client's workers before it starts. */
  watch?(worker: Worker): void;
  /** Returns a function that the client calls when it closes. */
  attach(client: Client): () => void;
}

/** What the parts of one client share. */
export interface Runtime {
  backend: Backend;
  logger: Logger;
  telemetry: Telemetry | undefined;
  maxPayloadBytes: number;
}

const quiet = () => {};

/** Failures of jobs are stored with the jobs. Failures of the queue itself have nowhere else to go. */
export const defaultLogger: Logger = {
  debug: quiet,
  info: quiet,
  warn: quiet,
  error(details, message) {
    const { err } = details as { err?: unknown };
    console.error(`strandwork: ${message}: ${JSON.stringify(err instanceof Error ? err.message : String(err))}`);
  },
};

/** The log is where failures are reported, so its own have nowhere to go, and must not disturb the code that logs. */
export function guardedLogger(logger: Logger): Logger {
  const guarded =
    (level: keyof Logger): Log =>
    (details, message) => {
      try {
        defuse(logger[level](details, message));
      } catch {}
    };
  return { debug: guarded("debug"), info: guarded("info"), warn: guarded("warn"), error: guarded("error") };
}

const features = {
  activity: "activity counts",
  createSingleton: "singletons and enqueue limits",
  createSync: "enqueueSync",
  transact: "transactions",
  locks: "locks",
  schedules: "schedules",
  pipelines: "pipelines",
} as const;

export function requireFeature<Part extends keyof typeof features>(
  backend: Backend,
  part: Part,
): asserts backend is Backend & Required<Pick<Backend, Part>> {
  if (backend[part] === undefined) {
    throw new UnsupportedError(features[part], `The ${backend.name} backend does not support ${features[part]}`);
  }
}
