/** `key` is short text compared as bytes, `id` is 64 bits that JavaScript sees as a string, `long` is 53 bits. */
export type ColumnType = "key" | "text" | "id" | "long" | "int" | "small";

export interface IndexDefinition {
  name: string;
  columns: string[];
  /** Rows whose first column is null need not be in it. */
  sparse?: boolean;
}

export interface TableDefinition {
  name: TableName;
  /** A type, then any constraint. `serial` is an `id` that the database draws, and `place` a job's position. */
  columns: Record<string, `${ColumnType | "serial"}${"" | ` ${string}`}`>;
  primaryKey: string[];
  indexes?: IndexDefinition[];
}

export const tableNames = [
  "migrations",
  "jobs",
  "finished_jobs",
  "nudges",
  "marks",
  "singletons",
  "guards",
  "admission",
  "paused_queues",
  "limits",
  "workers",
  "activity",
  "locks",
  "tickets",
  "schedules",
  "pipelines",
  "pipeline_records",
  "fan_ins",
] as const;

export type TableName = (typeof tableNames)[number];

const zero = "not null default 0";

// Widest first, so that PostgreSQL pads nothing.
const jobColumns = {
  created_at: "long not null",
  run_at: "long not null",
  place: "id",
  token: "long",
  started_at: "long",
  expires_at: "long",
  wake_at: "long",
  pipeline_id: "id",
  priority: `int ${zero}`,
  attempts: `int ${zero}`,
  crashes: `int ${zero}`,
  step: "int",
  stage: "small not null",
  behind: `small ${zero}`,
  careful: `small ${zero}`,
  cancelling: `small ${zero}`,
  queue: "key not null",
  name: "key not null",
  tag: "key not null",
  route: "key",
  owner: "key",
  strand: "key",
  singleton: "key",
  concurrency_key: "key",
  settings: "text",
  errors: "text",
  progress: "text",
  payload: "text not null",
} as const;

const named = (name: TableName, columns: TableDefinition["columns"], indexes?: IndexDefinition[]): TableDefinition => ({
  name,
  columns: { name: "key not null", ...columns },
  primaryKey: ["name"],
  indexes,
});

export const workersTable = named("workers", {
  details: "text",
  started_at: "long not null",
  seen_at: "long not null",
  expires_at: "long not null",
});

/** The tables of format 1. A later format adds a migration of its own, and leaves these as they are. */
export const firstTables: TableDefinition[] = [
  { name: "migrations", columns: { id: "int not null" }, primaryKey: ["id"] },
  {
    name: "jobs",
    columns: { id: "serial", ...jobColumns },
    primaryKey: ["id"],
    indexes: [
      { name: "by_stage", columns: ["stage", "queue", "priority", "run_at", "id"] },
      { name: "by_time", columns: ["wake_at"], sparse: true },
      { name: "by_strand", columns: ["strand", "behind", "place"], sparse: true },
      { name: "by_singleton", columns: ["singleton"], sparse: true },
      { name: "by_key", columns: ["concurrency_key", "stage", "priority", "run_at", "id"], sparse: true },
      { name: "by_pipeline", columns: ["pipeline_id", "id"], sparse: true },
    ],
  },
  {
    name: "finished_jobs",
    columns: {
      id: "id not null",
      finished_at: "long not null",
      remove_at: "long",
      superseded_by: "id",
      ...jobColumns,
      result: "text",
    },
    primaryKey: ["id"],
    indexes: [
      { name: "by_stage", columns: ["stage", "id"] },
      { name: "by_removal", columns: ["remove_at"], sparse: true },
      { name: "by_pipeline", columns: ["pipeline_id", "stage", "id"], sparse: true },
    ],
  },
  { name: "nudges", columns: { id: "serial", kind: "key not null", name: "key not null" }, primaryKey: ["id"] },
  {
    name: "marks",
    columns: { id: "serial", expires_at: "long not null", kind: "key not null", name: "key not null" },
    primaryKey: ["id"],
    indexes: [
      { name: "by_key", columns: ["name", "kind", "expires_at"] },
      { name: "by_time", columns: ["expires_at"] },
    ],
  },
  // A table of its own rather than a unique index on jobs, whose duplicate check would take gap locks in InnoDB.
  named("singletons", { job_id: `id ${zero}` }),
  named("guards", { inserted: `long ${zero}` }),
  { name: "admission", columns: { id: "int not null" }, primaryKey: ["id"] },
  named("paused_queues", {}),
  named("limits", { max_running: "int not null" }),
  workersTable,
  {
    name: "activity",
    columns: { id: "id not null", completed: `long ${zero}`, failed: `long ${zero}` },
    primaryKey: ["id"],
  },
  named("locks", { owner: "key", token: `long ${zero}`, acquired_at: `long ${zero}`, expires_at: `long ${zero}` }),
  { name: "tickets", columns: { id: "serial", name: "key" }, primaryKey: ["id"] },
  named("schedules", { spec: "text", next_at: "long", last_at: "long", last_job_id: "id", revision: "key" }, [
    { name: "by_time", columns: ["next_at"], sparse: true },
  ]),
  {
    name: "pipelines",
    columns: {
      id: "serial",
      created_at: "long not null",
      started_at: "long",
      finished_at: "long",
      remove_at: "long",
      run: "int not null",
      name: "key not null",
      status: "key not null",
      reason: "text",
      earlier_runs: "text not null",
      plan: "text not null",
      input: "text not null",
      output: "text",
    },
    primaryKey: ["id"],
    indexes: [
      { name: "by_status", columns: ["status", "id"] },
      { name: "by_removal", columns: ["remove_at"], sparse: true },
    ],
  },
  {
    name: "pipeline_records",
    columns: { pipeline_id: "id not null", slot: "id not null", step: "int", topic: "key not null", body: "text" },
    primaryKey: ["pipeline_id", "topic", "slot"],
  },
  {
    name: "fan_ins",
    columns: {
      pipeline_id: "id not null",
      width: "long not null",
      arrived: `long ${zero}`,
      topic: "key not null",
      job: "text not null",
    },
    primaryKey: ["pipeline_id", "topic"],
  },
];

export function splitColumn(definition: string): [type: ColumnType | "serial", constraint: string] {
  const [type, ...rest] = definition.split(" ");
  return [type as ColumnType, rest.join(" ")];
}

const types = new Map(
  firstTables.flatMap(({ name, columns }) =>
    Object.entries(columns).map(([column, definition]) => [`${name}.${column}`, splitColumn(definition)[0]] as const),
  ),
);

export function typeOf(table: TableName, column: string): ColumnType {
  const type = types.get(`${table}.${column}`) as ColumnType | "serial";
  return type === "serial" ? "id" : type;
}
