import type { ClaimRequest, Job, JobRow, JobSettings, Stage, StoredJob } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import type { Cell } from "../statements/batch.js";
import type { Row } from "../statements/queries.js";
import { numberOrNull, textOrNull } from "../statements/session.js";
import { raw, type Sql, sql } from "../statements/sql.js";

/** Part of the stored format. */
export const stageCodes: Record<Stage, number> = {
  strand: 0,
  time: 1,
  singleton: 2,
  concurrency: 3,
  paused: 4,
  ready: 5,
  prefetched: 6,
  running: 7,
  held: 8,
  completed: 9,
  failed: 10,
  cancelled: 11,
};

const stages = Object.keys(stageCodes) as Stage[];
export const stageOf = (code: unknown) => stages[Number(code)] as Stage;

/** Written into the statement, so that the planner knows them. */
export const codes = (...list: Stage[]) => raw(list.map((stage) => stageCodes[stage]).join(", "));

/**
 * Whether the stage of `t` is in this range, for a read through another index than the stage's. The subqueries hide the
 * stages from PostgreSQL, whose statistics may say that no job has them, and that all that do are quick to read.
 */
export const stagesFrom = (first: Stage, last: Stage) =>
  raw(`t.stage between (select ${stageCodes[first]}) and (select ${stageCodes[last]})`);

export function settingsText(settings: JobSettings): string | null {
  for (const _ in settings) return JSON.stringify(settings);
  return null;
}

export const noSettings: JobSettings = Object.freeze({});

export const settingsOf = (text: unknown): JobSettings => (text ? JSON.parse(text as string) : noSettings);

/** Holds for the job `t` unless it has `settings.general`. PostgreSQL's functions look for the same text. */
export const allowsShortcuts = ({ contains }: Dialect) =>
  sql`(t.settings is null or not ${contains("t.settings", '"general":true')})`;

/** Whether the column starts with this, as a range of its index. The rest of such a name is base64url. */
export const startsWith = (column: string, prefix: string) =>
  sql`(${raw(column)} >= ${prefix} and ${raw(column)} < ${`${prefix}~`})`;

/** The text that is in the stored settings of each job whose cursor starts with this. */
export const cursorText = (prefix: string) => `"cursor":${JSON.stringify(prefix).slice(0, -1)}`;

/** The texts that are in the stored settings of the jobs that the request passes over. */
export const skippedSettings = ({ skipCursors = [] }: ClaimRequest) =>
  skipCursors.map(({ queue, prefix }) => ({ queue, text: cursorText(prefix) }));

type Cells = Record<string, (job: Omit<Job, "id" | "position">) => Cell>;

export const jobCells = {
  created_at: (job) => job.createdAt,
  run_at: (job) => job.runAt,
  salt: (job) => job.salt,
  token: (job) => (job.token === null ? null : Number(job.token)),
  started_at: (job) => job.startedAt,
  expires_at: (job) => job.expiresAt,
  wake_at: (job) => job.wakeAt,
  pipeline_id: (job) => job.pipelineId,
  priority: (job) => job.priority,
  attempts: (job) => job.attempts,
  crashes: (job) => job.crashes,
  interruptions: (job) => job.interruptions,
  hasty_snoozes: (job) => job.hastySnoozes,
  step: (job) => job.step,
  stage: (job) => stageCodes[job.stage],
  behind: (job) => Number(job.behind),
  careful: (job) => Number(job.careful),
  cancelling: (job) => Number(job.cancelling),
  retried: (job) => Number(job.retried),
  queue: (job) => job.queue,
  name: (job) => job.name,
  tag: (job) => job.tag,
  route: (job) => job.route,
  owner: (job) => job.owner,
  strand: (job) => job.strand,
  singleton: (job) => job.singleton,
  concurrency_key: (job) => job.concurrencyKey,
  settings: (job) => settingsText(job.settings),
  errors: (job) => (job.errors.length ? JSON.stringify(job.errors) : null),
  progress: (job) => job.progress,
} satisfies Cells;

export const rowCells = { ...jobCells, payload: (row: JobRow) => row.payload };

export const finishedCells = {
  id: (job: StoredJob) => job.id,
  place: (job: StoredJob) => job.position,
  ...rowCells,
  finished_at: (job: StoredJob) => job.finishedAt,
  remove_at: (job: StoredJob) => job.removeAt,
  superseded_by: (job: StoredJob) => job.supersededBy,
  result: (job: StoredJob) => job.result,
};

const plainColumns = Object.keys(jobCells)
  .filter((name) => name !== "pipeline_id")
  .map((name) => `t.${name}`)
  .join(", ");

/** What `toJob` reads, from a live job as `t`. */
export function liveColumns({ asText }: Dialect): Sql {
  return raw(
    `${["id", "place", "pipeline_id"].map((name) => `${asText(`t.${name}`)} as ${name}`).join(", ")}, ${plainColumns}`,
  );
}

/** What `toStoredJob` reads. The two tables' lists can be joined in a union. */
export function storedColumns(dialect: Dialect, table: "jobs" | "finished_jobs"): Sql {
  const ending =
    table === "jobs"
      ? "null as finished_at, null as remove_at, null as superseded_by, null as result"
      : `t.finished_at, t.remove_at, ${dialect.asText("t.superseded_by")} as superseded_by, t.result`;
  return raw(`${liveColumns(dialect).text}, ${ending}, t.payload`);
}

export function toJob(row: Row): Job {
  return {
    id: String(row.id),
    position: String(row.place ?? row.id),
    name: row.name as string,
    route: row.route as string | null,
    queue: row.queue as string,
    tag: row.tag as string,
    priority: Number(row.priority),
    stage: stageOf(row.stage),
    behind: Number(row.behind) === 1,
    careful: Number(row.careful) === 1,
    cancelling: Number(row.cancelling) === 1,
    retried: Number(row.retried) === 1,
    attempts: Number(row.attempts),
    crashes: Number(row.crashes),
    interruptions: Number(row.interruptions),
    hastySnoozes: Number(row.hasty_snoozes),
    owner: row.owner as string | null,
    // MySQL marks the rows of one insert in this column.
    token: row.owner === null ? null : textOrNull(row.token),
    strand: row.strand as string | null,
    singleton: row.singleton as string | null,
    concurrencyKey: row.concurrency_key as string | null,
    pipelineId: textOrNull(row.pipeline_id),
    step: numberOrNull(row.step),
    settings: settingsOf(row.settings),
    createdAt: Number(row.created_at),
    runAt: Number(row.run_at),
    salt: Number(row.salt),
    expiresAt: numberOrNull(row.expires_at),
    wakeAt: numberOrNull(row.wake_at),
    startedAt: numberOrNull(row.started_at),
    finishedAt: numberOrNull(row.finished_at),
    removeAt: numberOrNull(row.remove_at),
    supersededBy: textOrNull(row.superseded_by),
    errors: row.errors ? JSON.parse(row.errors as string) : [],
    progress: row.progress as string | null,
    result: textOrNull(row.result),
  };
}

export const toStoredJob = (row: Row): StoredJob => ({ ...toJob(row), payload: row.payload as string });
