export type { EmitOptions, EventInfo } from "./admin/events.js";
export { type JobFilter, type JobState, jobStates } from "./admin/filter.js";
export type { InboxStats } from "./admin/inbox.js";
export type { ListOptions, SearchOptions, SearchResult } from "./admin/job-finder.js";
export type { HistoryEntry } from "./admin/job-history.js";
export type { JobDetails, JobInfo } from "./admin/job-info.js";
export type { JobChanges, UpdateOptions } from "./admin/job-update.js";
export type { GroupOptions } from "./admin/jobs.js";
export type { ForceOption } from "./admin/key-controls.js";
export { type Lock, LockHeldError, type LockInfo, type LockOptions } from "./admin/locks.js";
export type { LogLine } from "./admin/log-line.js";
export type { QueueStats } from "./admin/queues.js";
export type { JobStep } from "./admin/step-info.js";
export type { TenantInfo } from "./admin/tenants.js";
export type { VersionInfo } from "./admin/versions.js";
export type { WaitReason } from "./admin/wait-reason.js";
export type { LostWorker, WorkerInfo } from "./admin/workers.js";
export type { Backend, MigrateOptions } from "./backend/backend.js";
export type { EnqueueResult, OnConflict } from "./backend/job.js";
export type { HaltCode, PipelineStatus } from "./backend/pipelines.js";
export { type Client, type ClientOptions, createClient } from "./client/client.js";
export type { Telemetry } from "./client/telemetry.js";
export type { Problem } from "./diagnosis/problem.js";
export * from "./errors.js";
export type * from "./job/context.js";
export {
  type AnyJob,
  type BatchOptions,
  type DeadLetter,
  defineJob,
  type JobDefinition,
  type JobSpec,
} from "./job/define.js";
export type { IsolatedContext, IsolateOptions } from "./job/isolate.js";
export type {
  Backoff,
  ConcurrencyOptions,
  FairnessOptions,
  IdempotencyOptions,
  JobOptions,
  ThrottleOptions,
} from "./job/options.js";
export type {
  CallOptions,
  RenameOption,
  StepContext,
  StepLimits,
  StepOptions,
  TransactionalStepOptions,
  WaitForEventOptions,
} from "./job/steps.js";
export type { StepWork } from "./job/storable.js";
export { definePipeline } from "./pipelines/define.js";
export type { PipelineDetails, PipelineFilter, PipelineInfo, StepInfo } from "./pipelines/pipelines.js";
export type { AnyPipeline, PipelineDefinition, PipelineHalt, PipelineOptions } from "./pipelines/types.js";
export type { EnqueueItem, EnqueueOptions, TransactionOption } from "./producer/options.js";
export type { Logger } from "./runtime/logger.js";
export type { ScheduleRun } from "./schedules/runs.js";
export type { ScheduleDetails, ScheduleInfo, ScheduleOptions } from "./schedules/schedules.js";
export type { Duration } from "./support/input.js";
export type { WaitOptions } from "./support/time.js";
export type { DrainOptions, DrainResult } from "./worker/draining/drain.js";
export type { WorkerEvents } from "./worker/events.js";
export type { WorkerHealth } from "./worker/health.js";
export type { WorkerOptions } from "./worker/options.js";
export type { Worker } from "./worker/worker.js";
