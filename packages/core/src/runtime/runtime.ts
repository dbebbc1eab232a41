import type { Backend } from "../backend/backend.js";
import type { JobSettings } from "../backend/job.js";
import type { StepKind } from "../backend/steps.js";
import type { JobSummary, Middleware } from "../job/context.js";
import type { Definitions } from "../job/definitions.js";
import type { RuntimeLogger } from "./logger.js";

/** The part of a `Telemetry` that wraps enqueues and handlers. */
export interface Tracing {
  /** Wraps each enqueue. Call `store` at once, with the trace context to keep with the jobs, and return what it gives. */
  enqueue<T>(
    jobs: readonly { name: string; queue: string; settings?: Pick<JobSettings, "fairness" | "version"> }[],
    store: (trace?: Record<string, string>) => T,
  ): T;
  /** Runs outside all other middleware. */
  middleware: Middleware;
  /**
   * Wraps the work of each durable step, but not its replay. A wait is given once it has ended, with the time at which it
   * began. Call `work` at once, and return what it gives.
   */
  step?<T>(
    step: { job: JobSummary; name: string; kind: StepKind; startedAt?: Date },
    work: () => Promise<T>,
  ): Promise<T>;
  /** Is given each line of `ctx.log`. `fields` is JSON text. */
  log?(message: string, fields: string | undefined): void;
  /** The active OpenTelemetry context as headers, for an isolated handler to continue. */
  currentTrace?(): Record<string, string>;
}

/** What the parts of one client share. */
export interface Runtime {
  backend: Backend;
  logger: RuntimeLogger;
  telemetry: Tracing | undefined;
  maxPayloadBytes: number;
  /** The jobs that this client has enqueued or run, for `jobs.update` to check payloads with. */
  definitions: Definitions;
}
