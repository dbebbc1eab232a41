/** `key` is short text compared as bytes, `id` is 64 bits that JavaScript sees as a string, `long` is 53 bits. */
export type ColumnType = "key" | "text" | "id" | "long" | "int" | "small";

// biome-ignore format: a line for each type
const job = {
  id: "id", place: "id", pipeline_id: "id",
  created_at: "long", run_at: "long", token: "long", started_at: "long", expires_at: "long", wake_at: "long",
  priority: "int", attempts: "int", crashes: "int", step: "int",
  stage: "small", behind: "small", careful: "small", cancelling: "small",
  queue: "key", name: "key", tag: "key", route: "key", owner: "key", strand: "key", singleton: "key", concurrency_key: "key",
  settings: "text", errors: "text", progress: "text", payload: "text",
} as const;

/** The type of every column, by which its values are sent. Each adapter's `migrations` folder creates the tables. */
// biome-ignore format: a line or two for each table
const tables = {
  migrations: { id: "int" },
  additions: { id: "int" },
  jobs: job,
  finished_jobs: { ...job, finished_at: "long", remove_at: "long", superseded_by: "id", result: "text" },
  nudges: { id: "id", kind: "key", name: "key" },
  marks: { id: "id", expires_at: "long", kind: "key", name: "key" },
  // A table of its own rather than a unique index on jobs, whose duplicate check would take gap locks in InnoDB.
  singletons: { name: "key", job_id: "id" },
  guards: { name: "key", inserted: "long" },
  // Rows to lock: 1 for admission, and 2 for moving the inbox's rows.
  admission: { id: "int" },
  paused_queues: { name: "key" },
  limits: { name: "key", max_running: "int" },
  workers: { name: "key", details: "text", started_at: "long", seen_at: "long", expires_at: "long" },
  activity: { id: "id", completed: "long", failed: "long" },
  locks: { name: "key", owner: "key", token: "long", acquired_at: "long", expires_at: "long" },
  tickets: { id: "id", name: "key" },
  schedules: { name: "key", spec: "text", next_at: "long", last_at: "long", last_job_id: "id", revision: "key" },
  pipelines: {
    id: "id", created_at: "long", started_at: "long", finished_at: "long", remove_at: "long", run: "int", name: "key",
    status: "key", reason: "text", earlier_runs: "text", plan: "text", input: "text", output: "text",
  },
  pipeline_records: { pipeline_id: "id", slot: "id", step: "int", topic: "key", body: "text" },
  fan_ins: { pipeline_id: "id", width: "long", arrived: "long", topic: "key", job: "text" },
  failure_notices: { id: "id", job_id: "id", created_at: "long", queue: "key", name: "key" },
  inbox: { id: "id", name: "key", payload: "text", options: "text" },
  progress_notes: { name: "key", job_id: "id", token: "long", progress: "text" },
  job_lines: {
    name: "key", queue: "key", route: "key", party: "key", priority: "int", run_at: "long", job_id: "id", weight: "long", details: "text",
  },
  turns: { name: "key", place: "key", priority: "int", turn: "long", credit: "long" },
  stakes: { name: "key", place: "key", line: "key", reserves: "int" },
  // The concurrency keys of each unfinished job that waits in a line, for enqueue limits to count.
  job_keys: { id: "id", name: "key" },
  counters: { name: "key", amount: "long" },
  idempotency_keys: { name: "key", job_id: "id", token: "long", expires_at: "long" },
  // `name` is that of the journal.
  steps: { name: "key", slot: "int", started_at: "long", finished_at: "long", details: "text", body: "text" },
  waits: { name: "key", journal: "key", awaits: "key", job_id: "id", child_id: "id", since: "long", run: "int", answered: "int" },
  events: { name: "key", emitted_at: "long", expires_at: "long", remove_at: "long", failure: "text", payload: "text" },
  // `id` is that of the job.
  job_logs: { id: "id", written_at: "long", check_at: "long", body: "text" },
  records: { name: "key", topic: "key", happened_at: "long", remove_at: "long", body: "text" },
} satisfies Record<string, Record<string, ColumnType>>;

export type TableName = keyof typeof tables;
export const tableNames = Object.keys(tables) as TableName[];

export const typeOf = (table: TableName, column: string) =>
  (tables[table] as Record<string, ColumnType>)[column] as ColumnType;
