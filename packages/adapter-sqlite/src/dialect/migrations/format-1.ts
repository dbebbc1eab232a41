// Released, and so never edited: a change to the tables is a new migration.
//
// Without `autoincrement`, the id of a completed job would be drawn again.

/** The file of leases has this table alone. */
export const workersTable = (prefix: string) => `create table if not exists ${prefix}workers (
  name text not null,
  details text,
  started_at integer not null,
  seen_at integer not null,
  expires_at integer not null,
  primary key (name)
)`;

export const format1 = (prefix: string) => [
  `create table if not exists ${prefix}migrations (
  id integer not null,
  primary key (id)
)`,
  `create table if not exists ${prefix}jobs (
  id integer primary key autoincrement,
  created_at integer not null,
  run_at integer not null,
  place integer,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  step integer,
  stage integer not null,
  behind integer not null default 0,
  careful integer not null default 0,
  cancelling integer not null default 0,
  queue text not null,
  name text not null,
  tag text not null,
  route text,
  owner text,
  strand text,
  singleton text,
  concurrency_key text,
  settings text,
  errors text,
  progress text,
  payload text not null
)`,
  `create index if not exists ${prefix}jobs_by_stage on ${prefix}jobs (stage, queue, priority, run_at, id)`,
  `create index if not exists ${prefix}jobs_by_time on ${prefix}jobs (wake_at) where wake_at is not null`,
  `create index if not exists ${prefix}jobs_by_strand on ${prefix}jobs (strand, behind, coalesce(place, id)) where strand is not null`,
  `create index if not exists ${prefix}jobs_by_singleton on ${prefix}jobs (singleton) where singleton is not null`,
  `create index if not exists ${prefix}jobs_by_key on ${prefix}jobs (concurrency_key, stage, priority, run_at, id) where concurrency_key is not null`,
  `create index if not exists ${prefix}jobs_by_pipeline on ${prefix}jobs (pipeline_id, id) where pipeline_id is not null`,
  `create table if not exists ${prefix}finished_jobs (
  id integer not null,
  finished_at integer not null,
  remove_at integer,
  superseded_by integer,
  created_at integer not null,
  run_at integer not null,
  place integer,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  step integer,
  stage integer not null,
  behind integer not null default 0,
  careful integer not null default 0,
  cancelling integer not null default 0,
  queue text not null,
  name text not null,
  tag text not null,
  route text,
  owner text,
  strand text,
  singleton text,
  concurrency_key text,
  settings text,
  errors text,
  progress text,
  payload text not null,
  result text,
  primary key (id)
)`,
  `create index if not exists ${prefix}finished_jobs_by_stage on ${prefix}finished_jobs (stage, id)`,
  `create index if not exists ${prefix}finished_jobs_by_removal on ${prefix}finished_jobs (remove_at) where remove_at is not null`,
  `create index if not exists ${prefix}finished_jobs_by_pipeline on ${prefix}finished_jobs (pipeline_id, stage, id) where pipeline_id is not null`,
  `create table if not exists ${prefix}nudges (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
)`,
  `create table if not exists ${prefix}marks (
  id integer primary key autoincrement,
  expires_at integer not null,
  kind text not null,
  name text not null
)`,
  `create index if not exists ${prefix}marks_by_key on ${prefix}marks (name, kind, expires_at)`,
  `create index if not exists ${prefix}marks_by_time on ${prefix}marks (expires_at)`,
  `create table if not exists ${prefix}singletons (
  name text not null,
  job_id integer not null default 0,
  primary key (name)
)`,
  `create table if not exists ${prefix}guards (
  name text not null,
  inserted integer not null default 0,
  primary key (name)
)`,
  `create table if not exists ${prefix}admission (
  id integer not null,
  primary key (id)
)`,
  `create table if not exists ${prefix}paused_queues (
  name text not null,
  primary key (name)
)`,
  `create table if not exists ${prefix}limits (
  name text not null,
  max_running integer not null,
  primary key (name)
)`,
  workersTable(prefix),
  `create table if not exists ${prefix}activity (
  id integer not null,
  completed integer not null default 0,
  failed integer not null default 0,
  primary key (id)
)`,
  `create table if not exists ${prefix}locks (
  name text not null,
  owner text,
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  primary key (name)
)`,
  `create table if not exists ${prefix}tickets (
  id integer primary key autoincrement,
  name text
)`,
  `create table if not exists ${prefix}schedules (
  name text not null,
  spec text,
  next_at integer,
  last_at integer,
  last_job_id integer,
  revision text,
  primary key (name)
)`,
  `create index if not exists ${prefix}schedules_by_time on ${prefix}schedules (next_at) where next_at is not null`,
  `create table if not exists ${prefix}pipelines (
  id integer primary key autoincrement,
  created_at integer not null,
  started_at integer,
  finished_at integer,
  remove_at integer,
  run integer not null,
  name text not null,
  status text not null,
  reason text,
  earlier_runs text not null,
  plan text not null,
  input text not null,
  output text
)`,
  `create index if not exists ${prefix}pipelines_by_status on ${prefix}pipelines (status, id)`,
  `create index if not exists ${prefix}pipelines_by_removal on ${prefix}pipelines (remove_at) where remove_at is not null`,
  `create table if not exists ${prefix}pipeline_records (
  pipeline_id integer not null,
  slot integer not null,
  step integer,
  topic text not null,
  body text,
  primary key (pipeline_id, topic, slot)
)`,
  `create table if not exists ${prefix}fan_ins (
  pipeline_id integer not null,
  width integer not null,
  arrived integer not null default 0,
  topic text not null,
  job text not null,
  primary key (pipeline_id, topic)
)`,
  `insert into ${prefix}admission (id) select 1 from (select 1) one where not exists (select 1 from ${prefix}admission where id = 1)`,
  `insert into ${prefix}migrations (id) select 1 from (select 1) one where not exists (select 1 from ${prefix}migrations where id = 1)`,
];
