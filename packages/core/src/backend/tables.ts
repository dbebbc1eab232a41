// All that the queue stores. Each SQL adapter's statements are generated from this: after a change, run `npm run tables`.
import { cursorOf, shapeOf } from "../policy/cursor.js";
import type { UsedKey } from "../policy/enqueue.js";
import { needsPolicy } from "../policy/new-row.js";
import type { Activity } from "./activity.js";
import type { WorkerRecord } from "./backend.js";
import type { HistoryRecord } from "./history.js";
import type { JobSettings, Mark, Notice, Nudge, StoredJob } from "./job.js";
import type { Line, Stake, Turn } from "./lines.js";
import type { LockRecord } from "./locks.js";
import type { FanIn, Pipeline, PipelineRecord } from "./pipelines.js";
import type { Schedule } from "./schedules.js";
import type { EventRecord, StepRecord, Wait } from "./steps.js";
import { table } from "./table.js";

type Nullable<T> = { [K in keyof T]: T[K] | null };
type Ending = "finishedAt" | "removeAt" | "supersededBy" | "result";

/** Widest first, so that PostgreSQL pads nothing. */
// biome-ignore format: a line for each width
const jobFields = {
  id: "id", createdAt: "long", runAt: "long", orderAt: "long", salt: "long",
  token: "id?", startedAt: "long?", expiresAt: "long?", wakeAt: "long?", position: "id? as strand_position", pipelineId: "id?",
  priority: "int", attempts: "int", crashes: "int", interruptions: "int", hastySnoozes: "int", pipelineStep: "int?",
  stage: "stage", behind: "flag", careful: "flag", cancelling: "flag", retried: "flag",
  queue: "key", name: "key", tag: "key",
  route: "key?", owner: "key?", strand: "key?", singleton: "key?", concurrencyKey: "key?", line: "key?",
  settings: "json?", history: "json?", progress: "text?", payload: "text",
} as const;

const fromSettings = {
  version: ["int?", (settings: JobSettings) => settings.version],
  performLimit: ["int?", (settings: JobSettings) => settings.performLimit],
  parentId: ["id?", (settings: JobSettings) => settings.caller?.id],
  tenant: ["key?", (settings: JobSettings) => settings.fairness?.tenant],
  shape: ["longKey?", shapeOf],
  waitsForShape: ["flag?", (settings: JobSettings) => cursorOf(settings)?.waits],
  journal: ["key?", (settings: JobSettings) => settings.journal?.name],
  suspendedOn: ["key?", (settings: JobSettings) => settings.suspension?.kind],
  unwinding: ["flag?", (settings: JobSettings) => settings.journal?.unwinding && true],
  needsPolicy: ["flag?", (settings: JobSettings) => needsPolicy(settings) || null],
} as const;

type FromSettings = keyof typeof fromSettings;

/** What an enqueue locks. A singleton's row names its queued job, and a limited key's matters only while it is locked. */
export interface KeyRow extends Nullable<Omit<UsedKey, "key">> {
  key: string;
  kind: "singleton" | "limited" | "idempotency";
  /** How many jobs of a limited key callers' transactions have inserted. */
  inserted: number;
}

/** A paused queue, or what an operator has set for a concurrency key. */
export interface LimitRow {
  name: string;
  kind: "queue" | "key";
  maxRunning: number | null;
  pausedUntil: number | null;
  /** The fairness key, if `name` stands for one. */
  tenant: string | null;
}

/** A job's log, and any progress that the claim with this `token` has reported beside its own transaction. */
type LogRow = { id: string; writtenAt: number; checkAt: number } & Nullable<
  Record<"body" | "token" | "progress", string>
>;

/**
 * - `admission` and `inbox` are locked by whoever runs admission or moves the inbox's rows. The first has the roster.
 * - `turn` is the highest turn that was ever given, `pauses` changes with each pause, and `store` tells stores apart.
 */
type StateRow = { name: "admission" | "inbox" | "turn" | "pauses" | "store"; amount: number } & Nullable<
  Record<"digest" | "body", string>
>;

const nudges = (name: string) =>
  table<Nudge & { id: string }>(name, {
    fields: { id: "id", kind: "key", key: "key as name" },
    key: ["id"],
    drawn: ["id"],
  });

// biome-ignore format: a line or two for each table's fields
export const tables = {
  jobs: table<Omit<StoredJob, Ending>, FromSettings>("jobs", {
    fields: jobFields, derived: fromSettings,
    key: ["id"], drawn: ["id", "position"], bulk: "payload",
    indexes: {
      by_stage: ["stage", "queue", "priority", "orderAt", "id"],
      by_time: ["wakeAt"],
      by_strand: ["strand", "behind", "position"],
      by_singleton: ["singleton"],
      by_line: ["line", "stage", "priority", "orderAt", "id"],
      by_pipeline: ["pipelineId", "id"],
    },
  }),

  finished_jobs: table<StoredJob, FromSettings>("finished_jobs", {
    fields: { finishedAt: "long", removeAt: "long?", supersededBy: "id?", ...jobFields, result: "text?" }, derived: fromSettings,
    key: ["id"], bulk: "payload",
    indexes: { by_stage: ["stage", "id"], by_removal: ["removeAt"], by_pipeline: ["pipelineId", "stage", "id"] },
  }),

  /** The concurrency keys of each job that has several, or a fairness key too. */
  job_keys: table<{ id: string; key: string; finished: boolean }>("job_keys", {
    fields: { id: "id", finished: "flag", key: "key as name" },
    key: ["id", "key"], indexes: { by_key: ["key", "finished", "id"] },
  }),

  job_logs: table<LogRow>("job_logs", {
    fields: { id: "id", writtenAt: "long", checkAt: "long", token: "id?", body: "text?", progress: "text?" },
    key: ["id"], indexes: { by_time: ["checkAt"] },
  }),

  failure_notices: table<Notice & { id: string; jobId: string; createdAt: number; queue: string }>("failure_notices", {
    fields: { id: "id", jobId: "id", createdAt: "long", token: "id?", takes: "int", queue: "key", name: "key", owner: "key?" },
    key: ["id"], drawn: ["id"],
    indexes: { by_name: ["name"], by_job: ["jobId"], by_time: ["createdAt"], by_owner: ["owner"] },
  }),

  // A table of its own rather than a unique index on jobs, whose duplicate check would take gap locks in InnoDB.
  enqueue_keys: table<KeyRow>("enqueue_keys", {
    fields: { inserted: "long", id: "id? as job_id", token: "id?", expiresAt: "long?", key: "longKey as name", kind: "key" },
    key: ["key", "kind"], indexes: { by_time: ["expiresAt"] },
  }),

  // Users insert into this one by hand. No migration may change it: it takes rows while the others are being upgraded.
  inbox: table<{ id: string; name: string; payload: string | null; options: string | null }>("inbox", {
    fields: { name: "key", payload: "text?", options: "text?", id: "id" },
    key: ["id"], drawn: ["id"], bulk: "payload", indexes: { by_name: ["name", "id"] },
  }),

  nudges: nudges("nudges"),

  /** Those whose rows an open transaction holds. Apart, so that they delay no other key. */
  deferred_nudges: nudges("deferred_nudges"),

  marks: table<Mark & { id: string }>("marks", {
    fields: { id: "id", expiresAt: "long", kind: "key", key: "key as name" },
    key: ["id"], drawn: ["id"], indexes: { by_key: ["key", "kind", "expiresAt"], by_time: ["expiresAt"] },
  }),

  limits: table<LimitRow>("limits", {
    fields: { pausedUntil: "long?", maxRunning: "int?", name: "key", kind: "key", tenant: "key?" },
    key: ["name", "kind"], indexes: { by_kind: ["kind", "pausedUntil"] },
  }),

  state: table<StateRow>("state", {
    fields: { amount: "long", name: "key", digest: "key?", body: "text?" },
    key: ["name"],
  }),

  job_lines: table<Line>("job_lines", {
    fields: { orderAt: "long", id: "id as job_id", weight: "long?", rank: "int as priority", name: "key", queue: "key", route: "key", party: "key?", details: "json" },
    key: ["name"], indexes: { by_party: ["party", "rank", "orderAt", "id"], by_weight: ["queue", "weight"] },
  }),

  turns: table<Turn>("turns", {
    fields: { turn: "long", credit: "long", priority: "int", party: "key as name", place: "key" },
    key: ["party"], indexes: { by_place: ["place", "priority", "turn"] },
  }),

  /** The turns at windows, by the routes of their lines. So a worker reads no tenant that waits only for other workers. */
  turn_routes: table<Turn & { route: string }>("turn_routes", {
    fields: { turn: "long", credit: "long", priority: "int", party: "key as name", route: "key", place: "key" },
    key: ["party", "route"], indexes: { by_route: ["place", "route", "priority", "turn"] },
  }),

  stakes: table<Stake>("stakes", {
    fields: { reserves: "flag", name: "key", place: "key", line: "key" },
    key: ["name"], indexes: { by_place: ["place"] },
  }),

  steps: table<StepRecord & { journal: string }>("steps", {
    fields: { startedAt: "long", finishedAt: "long?", slot: "int", journal: "key as name", details: "json", value: "text as body" },
    key: ["journal", "slot"], bulk: "value",
  }),

  waits: table<Wait>("waits", {
    fields: { jobId: "id", childId: "id?", since: "long", round: "int as run", answered: "flag", name: "key", journal: "key", event: "key as awaits" },
    key: ["name"], indexes: { by_event: ["event", "answered", "since"], by_journal: ["journal", "answered", "round"] },
  }),

  events: table<EventRecord>("events", {
    fields: { emittedAt: "long", expiresAt: "long", removeAt: "long", earlierExpiresAt: "long?", key: "key as name", awaitedAs: "key?", error: "json? as failure", payload: "text?" },
    key: ["key"], bulk: "payload", indexes: { by_key: ["awaitedAs", "expiresAt"], by_removal: ["removeAt"] },
  }),

  pipelines: table<Pipeline>("pipelines", {
    fields: {
      id: "id", createdAt: "long", startedAt: "long?", finishedAt: "long?", removeAt: "long?", number: "int as run", name: "key", status: "key",
      haltCode: "key?", reason: "text?", earlierRuns: "json", plan: "json", input: "text", output: "text?",
    },
    key: ["id"], drawn: ["id"], indexes: { by_status: ["status", "id"], by_removal: ["removeAt"] },
  }),

  pipeline_records: table<PipelineRecord & { pipelineId: string }>("pipeline_records", {
    fields: { pipelineId: "id", position: "id as slot", pipelineStep: "int?", topic: "key", value: "text? as body" },
    key: ["pipelineId", "topic", "position"], bulk: "value",
  }),

  fan_ins: table<FanIn>("fan_ins", {
    fields: { pipelineId: "id", width: "long", arrived: "long", topic: "key", job: "json" },
    key: ["pipelineId", "topic"],
  }),

  schedules: table<Schedule>("schedules", {
    fields: { nextAt: "long?", lastAt: "long?", lastJobId: "id?", unserved: "int", name: "key", revision: "key", spec: "text" },
    key: ["name"], indexes: { by_time: ["nextAt"] },
  }),

  workers: table<WorkerRecord>("workers", {
    fields: { startedAt: "long", seenAt: "long", expiresAt: "long", silentSince: "long?", id: "key as name", details: "json" },
    key: ["id"],
  }),

  locks: table<LockRecord>("locks", {
    fields: { token: "long", acquiredAt: "long", expiresAt: "long", name: "key", owner: "key" },
    key: ["name"],
  }),

  history: table<HistoryRecord>("history", {
    fields: { at: "long as happened_at", removeAt: "long", name: "key", topic: "key", body: "text" },
    key: ["name"], indexes: { by_topic: ["topic", "at"], by_removal: ["removeAt"] },
  }),

  activity: table<Activity>("activity", {
    fields: { at: "long as minute_at", completed: "long", failed: "long" },
    key: ["at"],
  }),
};

export type TableName = keyof typeof tables;

/**
 * The tables that are about keys and pipelines. Once all jobs have ended and been pruned, they are empty. So is
 * `job_keys`, but for the jobs that are kept.
 */
// biome-ignore format: a short list
export const keyTableNames: TableName[] = [
  "job_logs", "enqueue_keys", "nudges", "deferred_nudges", "marks", "job_lines", "turns", "turn_routes", "stakes",
  "steps", "waits", "events", "pipelines", "pipeline_records", "fan_ins", "locks",
];

type TypesOf<T extends TableName> = NonNullable<(typeof tables)[T]["types"]>;
export type RowOf<T extends TableName> = TypesOf<T>["row"];
export type FieldOf<T extends TableName> = (keyof RowOf<T> & string) | TypesOf<T>["derived"];
