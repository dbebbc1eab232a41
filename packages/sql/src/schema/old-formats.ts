// What formats 1 and 2 stored, and how each of their tables becomes one of today's.
import type { Dialect } from "../dialect/dialect.js";
import { unscopedTopic } from "../jobs/unscoped-keys.js";
import { type TableName, tableNames } from "./tables.js";

export interface OldTable {
  name: string;
  /** The format that added it. */
  since: 1 | 2;
  /** The table that takes its rows. Without it, they are of no use once the older workers have stopped. */
  into?: TableName;
  /** The condition for the rows that it takes, if not all. */
  only?(dialect: Dialect): string;
  /** The tables that now do its work, if that is not just `into`. */
  heirs?: TableName[];
  /** The column that begins its primary key, in whose order the rows move. */
  by: "id" | "name" | "pipeline_id";
  /** The columns that are copied as they are. */
  columns?: string;
  /** The SQL for each column of today's that is new or changed, given the old row as `t`. */
  computed?(dialect: Dialect, format: number): Record<string, string>;
  /** The table that must not draw the ids again that this one has drawn. */
  counter?: TableName;
}

const aside = ({ qualified }: Dialect, name: string) => qualified(asideName({ name }));

const job = `id, created_at, run_at, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes,
  stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings,
  payload`;

/** Right for a job that has no settings. `rewrite.ts` sees to the others. */
const ofJob = ({ schema }: Dialect) => ({
  salt: schema.random,
  order_at: "t.run_at",
  strand_position: "t.place",
  pipeline_step: "t.step",
  line: "t.concurrency_key",
  history: "t.errors",
  progress: "t.progress",
});

/** Format 2 kept apart the progress that was reported beside a handler's own transaction. */
function ofLiveJob(dialect: Dialect, format: number) {
  const noted = `select p.progress from ${aside(dialect, "progress_notes")} p where p.name = concat(t.id, ':', t.token)`;
  const progress = `case when t.owner is null then t.progress else coalesce((${noted}), t.progress) end`;
  return { ...ofJob(dialect), ...(format === 2 && { progress }) };
}

/** JSON that has a `NewJob` in it. Text within that, such as a payload, has its quotes escaped, and so stays as it is. */
const withNewJob = (column: string) => () => ({
  [column]: `replace(replace(t.${column}, ',"step":', ',"pipelineStep":'), ',"general":true', '')`,
});

/** A row was made in order to be locked, and filled in afterwards. A transaction that went on after an error can have left one blank. */
const filled = (column: string) => () => `t.${column} is not null`;

/** The others noted since when a worker had been silent. That is measured anew. */
const isUsersLock = () => "t.owner is not null and t.name not like 'strandwork:silent:%'";

/** The jobs have yet to move. */
const jobOfSingleton = (dialect: Dialect) => `from ${aside(dialect, "jobs")} j where j.id = t.job_id`;

const namesJob = (dialect: Dialect) => `(select 1 ${jobOfSingleton(dialect)}) is not null`;

/** Its name is the `twinKeyOf` its job. */
const ofSingleton = (dialect: Dialect) => ({
  kind: "'singleton'",
  name: `(select concat(replace(j.name, '/', '//'), '/:', t.name) ${jobOfSingleton(dialect)})`,
});

const ofIdempotencyKey = () => ({
  name: `concat('${unscopedTopic}', t.name)`,
  topic: `'${unscopedTopic}'`,
  remove_at: "t.expires_at",
  body: "concat(t.job_id, ' ', t.token)",
});

type Rest = Partial<OldTable>;

/** One that keeps its name. */
const kept = (name: TableName, since: 1 | 2, columns: string, rest?: Rest): OldTable => ({
  name,
  since,
  into: name,
  by: columns.split(",")[0] as OldTable["by"],
  columns,
  ...rest,
});

/** The workers come first, so that none can start while the other tables are being set aside. */
// biome-ignore format: a line for each table
const oldTables: OldTable[] = [
  kept("workers", 1, "name, details, started_at, seen_at, expires_at", { only: filled("details") }),
  { name: "admission", since: 1, by: "id", heirs: ["state"] },
  { name: "guards", since: 1, by: "name", heirs: ["enqueue_keys"] },
  { name: "singletons", since: 1, by: "name", into: "enqueue_keys", columns: "job_id", computed: ofSingleton, only: namesJob },
  kept("jobs", 1, job, { computed: ofLiveJob, counter: "jobs" }),
  kept("finished_jobs", 1, `${job}, finished_at, remove_at, superseded_by, result`, { computed: ofJob }),
  // Locks' tokens are now drawn with the nudges' ids, so the nudges get new ones. Those that were deferred had negative ids.
  { name: "tickets", since: 1, by: "id", counter: "nudges", heirs: ["nudges"] },
  kept("nudges", 1, "kind, name", { by: "id", heirs: ["nudges", "deferred_nudges"] }),
  kept("marks", 1, "id, expires_at, kind, name", { counter: "marks" }),
  { name: "paused_queues", since: 1, by: "name", into: "limits", columns: "name", computed: () => ({ kind: "'queue'" }) },
  kept("limits", 1, "name, max_running", { computed: () => ({ kind: "'key'" }) }),
  kept("activity", 1, "completed, failed", { by: "id", computed: () => ({ minute_at: "t.id" }) }),
  kept("locks", 1, "name, owner, token, acquired_at, expires_at", { only: isUsersLock }),
  kept("schedules", 1, "name, next_at, last_at, last_job_id, revision", { computed: withNewJob("spec"), only: filled("spec") }),
  kept("pipelines", 1, "id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, input, output", { computed: withNewJob("plan"), counter: "pipelines" }),
  kept("pipeline_records", 1, "pipeline_id, slot, topic, body", { computed: () => ({ pipeline_step: "t.step" }) }),
  kept("fan_ins", 1, "pipeline_id, width, arrived, topic", { computed: withNewJob("job") }),
  kept("failure_notices", 2, "id, job_id, created_at, queue, name", { counter: "failure_notices" }),
  { name: "progress_notes", since: 2, by: "name", heirs: ["job_logs"] },
  // The rewrite makes these again, for finished jobs too.
  { name: "job_keys", since: 2, by: "id", heirs: ["job_keys"] },
  kept("job_lines", 2, "name, queue, route, party, priority, job_id, weight, details", { computed: () => ({ order_at: "t.run_at" }) }),
  kept("turns", 2, "name, place, priority, turn, credit", { heirs: ["turns", "turn_routes"] }),
  kept("stakes", 2, "name, place, line, reserves"),
  { name: "counters", since: 2, by: "name", into: "state", columns: "name, amount" },
  { name: "idempotency_keys", since: 2, by: "name", into: "history", computed: ofIdempotencyKey, only: filled("job_id"), heirs: ["enqueue_keys", "history"] },
  kept("steps", 2, "name, slot, started_at, finished_at, details, body"),
  kept("waits", 2, "name, journal, awaits, job_id, child_id, since, run, answered"),
  kept("events", 2, "name, emitted_at, expires_at, remove_at, failure, payload", { only: filled("emitted_at") }),
  kept("job_logs", 2, "id, written_at, check_at, body", { only: filled("body") }),
  { name: "records", since: 2, by: "name", into: "history", columns: "name, topic, happened_at, remove_at, body" },
];

/** Only that format's own: in a schema that it shares, another table of such a name is the application's. */
export const tablesOfFormat = (format: number) => oldTables.filter(({ since }) => since <= format);

/** For each new table, the old ones whose work it does. One whose work is new in this format goes with the jobs. */
export function forebears(format: number): [table: TableName, old: string][] {
  const made = tableNames.filter((name) => name !== "migrations" && (name !== "inbox" || format === 1));
  return made.flatMap((table) => {
    const olds = tablesOfFormat(format).filter(({ into, heirs = [into] }) => heirs.includes(table));
    return (olds.length ? olds : [{ name: "jobs" }]).map((old): [TableName, string] => [table, asideName(old)]);
  });
}

/** Its name from the start of the upgrade, which no release writes to. */
export const asideName = ({ name }: Pick<OldTable, "name">) => `${name}_moving`;
