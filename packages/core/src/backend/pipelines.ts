import type { ClaimRef, Idempotency, NewJob, WriteOptions } from "./job.js";

export type PipelineStatus = "pending" | "in_progress" | "completed" | "halted" | "cancelled";

export type HaltCode = "step_failed" | "step_cancelled" | "unknown_shape";

export interface PipelineRun {
  number: number;
  status: PipelineStatus;
  startedAt: number | null;
  finishedAt: number | null;
  reason: string | null;
}

/** A pipeline and its current run share one row. A claim of a step moves a `pending` one to `in_progress`. */
export interface Pipeline extends PipelineRun {
  id: string;
  name: string;
  /** Set while it is halted. */
  haltCode: HaltCode | null;
  createdAt: number;
  /** When `prune` may delete it, with its records, fan-ins and finished jobs. */
  removeAt: number | null;
  /** Stored as one JSON value. */
  plan: { steps: unknown[]; onHalt: NewJob | null; keep: number | null; keepHalted: number | null };
  earlierRuns: PipelineRun[];
  input: string;
  output: string | null;
}

/** A completed step, or a chunk of elements. Unique by pipeline, topic and position. */
export interface PipelineRecord {
  topic: string;
  /** Decimal digits. */
  position: string;
  pipelineStep: number | null;
  value: string | null;
}

/** Becomes `job` once its topic has a record at every position below `width`. */
export interface FanIn {
  pipelineId: string;
  topic: string;
  width: number;
  /** Every position below this has a record. */
  arrived: number;
  job: NewJob;
}

/** What follows from a step's completion, to be stored with it. Its jobs have no guards. */
export interface Sequel {
  pipelineId: string;
  records: PipelineRecord[];
  jobs: NewJob[];
  fanIn?: FanIn;
}

export interface PipelineQuery {
  id?: string;
  name?: string;
  status?: PipelineStatus;
  /** Only ids lower than this. */
  before?: string;
  limit: number;
}

export interface PipelineStart {
  pipeline: Pick<Pipeline, "name" | "plan" | "input">;
  first: NewJob;
  idempotency?: Idempotency;
}

/** It has a `token` if the start had an idempotency key: the one that is stored with that key. */
export interface PipelineStarted {
  id: string;
  token?: string;
}

export interface PipelineStore {
  /** Stores all or none. A start whose idempotency key is in use gives the id and token that were stored with that. */
  start(starts: PipelineStart[], tx?: unknown, options?: WriteOptions): Promise<PipelineStarted[]>;
  /** Newest first. */
  list(query: PipelineQuery): Promise<Pipeline[]>;
  /** Those of the pipelines that are cancelled, read without a lock. */
  cancelledAmong(ids: string[]): Promise<string[]>;
  /** Stores a record if the claim is still good. Storing the same one again changes nothing. */
  append(claim: ClaimRef, pipelineId: string, record: PipelineRecord): Promise<boolean>;
  /** Values of the topic's records from position `from`, in order. It may stop early, to bound their size. */
  read(pipelineId: string, topic: string, from: number, limit: number): Promise<string[]>;
  /** Records for each step that has any. */
  countRecords(pipelineId: string): Promise<{ pipelineStep: number; count: number }[]>;
  cancel(id: string): Promise<boolean>;
  /** Also enqueues its failed and cancelled jobs again, as `retry` would. */
  revive(id: string): Promise<boolean>;
}
