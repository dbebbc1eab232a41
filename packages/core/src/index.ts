export type { Backend } from "./backend/backend.js";
export type { EnqueueResult, OnConflict } from "./backend/job.js";
export type { PipelineStatus } from "./backend/optional.js";
export {
  type Client,
  type ClientOptions,
  createClient,
  type EnqueueItem,
  type EnqueueOptions,
  type TransactionOption,
} from "./client/client.js";
export { type JobFilter, type JobState, jobStates } from "./client/filter.js";
export type { JobDetails, JobInfo, WaitReason } from "./client/job-info.js";
export type { GroupOptions, ListOptions } from "./client/jobs.js";
export { type Lock, LockHeldError, type LockInfo, type LockOptions } from "./client/locks.js";
export type { QueueStats } from "./client/queues.js";
export type { Logger, Telemetry } from "./client/runtime.js";
export type { WorkerInfo } from "./client/workers.js";
export * from "./errors.js";
export type * from "./job/context.js";
export { type AnyJob, type BatchOptions, defineJob, type JobDefinition, type JobSpec } from "./job/define.js";
export type { Backoff, ConcurrencyOptions, JobOptions, ThrottleOptions } from "./job/options.js";
export { definePipeline } from "./pipelines/define.js";
export type { PipelineDetails, PipelineFilter, PipelineInfo, StepInfo } from "./pipelines/pipelines.js";
export type { AnyPipeline, PipelineDefinition, PipelineHalt, PipelineOptions } from "./pipelines/types.js";
export type { HaltCode } from "./policy/halting.js";
export type { ScheduleInfo, ScheduleOptions } from "./schedules/schedules.js";
export type { Duration } from "./support/input.js";
export type { WaitOptions } from "./support/time.js";
export type { WorkerEvents } from "./worker/events.js";
export type { WorkerOptions } from "./worker/options.js";
export type { Worker } from "./worker/worker.js";
