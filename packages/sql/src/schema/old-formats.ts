// What formats 1 and 2 stored, and how each of their tables becomes one of today's.
import type { Dialect } from "../dialect/dialect.js";
import type { TableName } from "./tables.js";

export interface OldTable {
  name: TableName;
  /** The table that takes its rows, if that has another name. */
  into?: TableName;
  /** The format that added it. */
  since: 1 | 2;
  /** The columns that are copied as they are. Rows move in the order of the first, which begins the primary key. */
  columns: string;
  /** The SQL for each column of today's that is new or changed, given the old row as `t`. */
  computed?(dialect: Dialect): Record<string, string>;
  /** It draws ids, and the new table must not draw them again. */
  draws?: true;
}

const job = `id, created_at, run_at, place, token, started_at, expires_at, wake_at, pipeline_id, priority, attempts, crashes,
  step, stage, behind, careful, cancelling, queue, name, tag, route, owner, strand, singleton, concurrency_key, settings,
  errors, progress, payload`;

const salted = ({ schema }: Dialect) => ({ salt: schema.random });

/** The `twinKeyOf` the job that the row names. The jobs have yet to move. */
function twinKey({ name, qualified }: Dialect): string {
  const parts = ["replace(j.name, '/', '//')", "'/:'", "t.name"];
  const key = name === "MySQL" ? `concat(${parts.join(", ")})` : parts.join(" || ");
  return `coalesce((select ${key} from ${qualified(asideName({ name: "jobs" }))} j where j.id = t.job_id), t.name)`;
}

/** The workers come first, so that none can start while the other tables are being set aside. */
// biome-ignore format: a line for each table
const oldTables: OldTable[] = [
  { name: "workers", since: 1, columns: "name, details, started_at, seen_at, expires_at" },
  { name: "admission", since: 1, columns: "id" },
  { name: "singletons", since: 1, columns: "name, job_id", computed: (dialect) => ({ name: twinKey(dialect) }) },
  { name: "guards", since: 1, columns: "name, inserted" },
  { name: "jobs", since: 1, columns: job, computed: salted, draws: true },
  { name: "finished_jobs", since: 1, columns: `${job}, finished_at, remove_at, superseded_by, result`, computed: salted },
  { name: "nudges", since: 1, columns: "id, kind, name", draws: true },
  { name: "marks", since: 1, columns: "id, expires_at, kind, name", draws: true },
  { name: "paused_queues", since: 1, columns: "name" },
  { name: "limits", since: 1, columns: "name, max_running" },
  { name: "activity", since: 1, columns: "id, completed, failed" },
  { name: "locks", since: 1, columns: "name, owner, token, acquired_at, expires_at" },
  { name: "tickets", since: 1, columns: "id, name", draws: true },
  { name: "schedules", since: 1, columns: "name, spec, next_at, last_at, last_job_id, revision" },
  { name: "pipelines", since: 1, columns: "id, created_at, started_at, finished_at, remove_at, run, name, status, reason, earlier_runs, plan, input, output", draws: true },
  { name: "pipeline_records", since: 1, columns: "pipeline_id, slot, step, topic, body" },
  { name: "fan_ins", since: 1, columns: "pipeline_id, width, arrived, topic, job" },
  { name: "failure_notices", since: 2, columns: "id, job_id, created_at, queue, name", computed: () => ({ takes: "0" }), draws: true },
  { name: "progress_notes", since: 2, columns: "name, job_id, token, progress" },
  { name: "job_lines", since: 2, columns: "name, queue, route, party, priority, run_at, job_id, weight, details" },
  { name: "turns", since: 2, columns: "name, place, priority, turn, credit" },
  { name: "stakes", since: 2, columns: "name, place, line, reserves" },
  { name: "job_keys", since: 2, columns: "id, name" },
  { name: "counters", since: 2, columns: "name, amount" },
  { name: "idempotency_keys", into: "unscoped_keys", since: 2, columns: "name, job_id, token, expires_at" },
  { name: "steps", since: 2, columns: "name, slot, started_at, finished_at, details, body" },
  { name: "waits", since: 2, columns: "name, journal, awaits, job_id, child_id, since, run, answered" },
  { name: "events", since: 2, columns: "name, emitted_at, expires_at, remove_at, failure, payload" },
  { name: "job_logs", since: 2, columns: "id, written_at, check_at, body" },
  { name: "records", since: 2, columns: "name, topic, happened_at, remove_at, body" },
];

/** Only that format's own: in a schema that it shares, another table of such a name is the application's. */
export const tablesOfFormat = (format: number) => oldTables.filter(({ since }) => since <= format);

/** Its name from the start of the upgrade, which no release writes to. */
export const asideName = ({ name }: Pick<OldTable, "name">) => `${name}_moving`;
