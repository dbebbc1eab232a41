import type { Stage, StoredJob } from "./job.js";

/** Matches the jobs, live or finished, that fit every field given. */
export interface JobQuery {
  ids?: string[];
  stages?: Stage[];
  queue?: string;
  name?: string;
  /** Its `settings.version`, or 1 if it has none. */
  version?: number;
  tag?: string;
  strand?: string;
  singleton?: string;
  /** One of `keysOf` it is this. */
  concurrencyKey?: string;
  /** Its strand, its singleton or one of its concurrency keys is this. */
  key?: string;
  /** It has a strand, a singleton or a concurrency key. */
  keyed?: true;
  pipelineId?: string;
  /** It has used an attempt, and has no `suspension`. */
  retried?: true;
  /** Its `startedAt` is earlier than this. */
  startedBefore?: number;
  /** Its fairness key. */
  tenant?: string;
  /** This worker has claimed it. */
  owner?: string;
  /** The `id` of its `settings.caller`. */
  parentId?: string;
  /** It is unfinished, and `isDue` gives this. */
  due?: boolean;
}

/** Text that is in the stored payload of every job that a search wants. With `anyCase`, it is in lower case. */
export interface Clue {
  text: string;
  anyCase?: boolean;
}

export interface SearchStore {
  /**
   * Looks at a bounded run of the jobs beyond `after`, in id order. Gives up to `limit` of those that fit the query,
   * and may leave out any whose payload lacks a clue. `reached` is the id to go on from, or `null` at the end.
   */
  scan(query: JobQuery, clues: Clue[], page: Page): Promise<{ ids: string[]; reached: string | null }>;
  /** The ids of the jobs in order of `runAt` and then id, starting beyond `after`. */
  byTime(
    query: JobQuery,
    page: { limit: number; after?: { id: string; runAt: number }; descending?: boolean },
  ): Promise<string[]>;
}

/** In id order, starting beyond `after`. */
export interface Page {
  limit: number;
  after?: string;
  descending?: boolean;
}

export type GroupField = "queue" | "name" | "version" | "route" | "tag" | "strand" | "concurrencyKey" | "pipelineStep";

export interface QueueRecord {
  name: string;
  paused: boolean;
  counts: Partial<Record<Stage, number>>;
  /** The earliest `runAt` of its ready jobs. */
  oldestReadyAt: number | null;
}

/** Reads, none of which takes a lock. */
export interface Inspection {
  findJobs(query: JobQuery, page: Page): Promise<StoredJob[]>;
  findIds(query: JobQuery, page: Page): Promise<string[]>;
  /** Stops counting at `max`. */
  countJobs(query: JobQuery, max?: number): Promise<number>;
  /** The largest groups first, leaving out nulls. With `sample`, it counts about that many jobs, of every age. */
  groupJobs(
    query: JobQuery,
    by: GroupField,
    bounds: { limit: number; sample?: number },
  ): Promise<{ value: string; count: number }[]>;
  /** The job that holds the strand, or else the first in line. */
  strandHead(strand: string): Promise<string | null>;
  search: SearchStore;
  /** Every queue that is paused or has an unfinished job, by name. Each count stops at `max`. */
  listQueues(max?: number): Promise<QueueRecord[]>;
  pausedQueues(): Promise<string[]>;
  listLimits(): Promise<{ key: string; limit: number; tenant?: string }[]>;
  /** Checks the store's version, format and settings, for `doctor`. */
  diagnose?(): Promise<Finding[]>;
  /** Works whatever state the format is in. */
  migrationStatus?(): Promise<MigrationStatus>;
  /** The statements that build the format from version `from`. Needs no connection. */
  migrationSql?(from: number): string[];
}

export interface Finding {
  check: string;
  level: "ok" | "warning" | "error";
  message: string;
}

export interface MigrationStatus {
  /** 0 for a store with no tables. */
  current: number;
  latest: number;
  /** The tables have their new form, and `migrate` has only their rows left to rewrite. */
  rewriting?: true;
}
