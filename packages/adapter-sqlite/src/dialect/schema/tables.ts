// Written by `npm run tables` from scripts/tables/format-3.js. Do not edit.
// biome-ignore format: generated
export const tables = (prefix: string) => ({
  migrations: [
    `create table if not exists ${prefix}migrations (
  id integer not null,
  primary key (id)
)`,
  ],
  jobs: [
    `create table if not exists ${prefix}jobs_v3 (
  id integer primary key autoincrement,
  created_at integer not null,
  run_at integer not null,
  salt integer not null default 0,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  place integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  interruptions integer not null default 0,
  hasty_snoozes integer not null default 0,
  step integer,
  stage integer not null,
  behind integer not null default 0,
  careful integer not null default 0,
  cancelling integer not null default 0,
  retried integer not null default 0,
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
    `create index if not exists ${prefix}jobs_v3_by_stage on ${prefix}jobs_v3 (stage, queue, priority, run_at, id)`,
    `create index if not exists ${prefix}jobs_v3_by_time on ${prefix}jobs_v3 (wake_at) where wake_at is not null`,
    `create index if not exists ${prefix}jobs_v3_by_strand on ${prefix}jobs_v3 (strand, behind, coalesce(place, id)) where strand is not null`,
    `create index if not exists ${prefix}jobs_v3_by_singleton on ${prefix}jobs_v3 (singleton) where singleton is not null`,
    `create index if not exists ${prefix}jobs_v3_by_key on ${prefix}jobs_v3 (concurrency_key, stage, priority, run_at, id) where concurrency_key is not null`,
    `create index if not exists ${prefix}jobs_v3_by_pipeline on ${prefix}jobs_v3 (pipeline_id, id) where pipeline_id is not null`,
  ],
  finished_jobs: [
    `create table if not exists ${prefix}finished_jobs_v3 (
  id integer not null,
  finished_at integer not null,
  remove_at integer,
  superseded_by integer,
  created_at integer not null,
  run_at integer not null,
  salt integer not null default 0,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  place integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  interruptions integer not null default 0,
  hasty_snoozes integer not null default 0,
  step integer,
  stage integer not null,
  behind integer not null default 0,
  careful integer not null default 0,
  cancelling integer not null default 0,
  retried integer not null default 0,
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
    `create index if not exists ${prefix}finished_jobs_v3_by_stage on ${prefix}finished_jobs_v3 (stage, id)`,
    `create index if not exists ${prefix}finished_jobs_v3_by_removal on ${prefix}finished_jobs_v3 (remove_at) where remove_at is not null`,
    `create index if not exists ${prefix}finished_jobs_v3_by_pipeline on ${prefix}finished_jobs_v3 (pipeline_id, stage, id) where pipeline_id is not null`,
  ],
  nudges: [
    `create table if not exists ${prefix}nudges_v3 (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
)`,
  ],
  marks: [
    `create table if not exists ${prefix}marks_v3 (
  id integer primary key autoincrement,
  expires_at integer not null,
  kind text not null,
  name text not null,
  tenant text
)`,
    `create index if not exists ${prefix}marks_v3_by_key on ${prefix}marks_v3 (name, kind, expires_at)`,
    `create index if not exists ${prefix}marks_v3_by_time on ${prefix}marks_v3 (expires_at)`,
  ],
  singletons: [
    `create table if not exists ${prefix}singletons_v3 (
  name text not null,
  job_id integer not null default 0,
  primary key (name)
)`,
  ],
  guards: [
    `create table if not exists ${prefix}guards_v3 (
  name text not null,
  inserted integer not null default 0,
  primary key (name)
)`,
  ],
  admission: [
    `create table if not exists ${prefix}admission_v3 (
  id integer not null,
  roster_digest text,
  roster text,
  primary key (id)
)`,
  ],
  paused_queues: [
    `create table if not exists ${prefix}paused_queues_v3 (
  name text not null,
  primary key (name)
)`,
  ],
  limits: [
    `create table if not exists ${prefix}limits_v3 (
  name text not null,
  max_running integer not null,
  tenant text,
  primary key (name)
)`,
  ],
  workers: [
    `create table if not exists ${prefix}workers_v3 (
  name text not null,
  details text,
  started_at integer not null,
  seen_at integer not null,
  expires_at integer not null,
  primary key (name)
)`,
  ],
  activity: [
    `create table if not exists ${prefix}activity_v3 (
  id integer not null,
  completed integer not null default 0,
  failed integer not null default 0,
  primary key (id)
)`,
  ],
  locks: [
    `create table if not exists ${prefix}locks_v3 (
  name text not null,
  owner text,
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  primary key (name)
)`,
  ],
  tickets: [
    `create table if not exists ${prefix}tickets_v3 (
  id integer primary key autoincrement,
  name text
)`,
  ],
  schedules: [
    `create table if not exists ${prefix}schedules_v3 (
  name text not null,
  spec text,
  next_at integer,
  last_at integer,
  last_job_id integer,
  unserved integer,
  revision text,
  primary key (name)
)`,
    `create index if not exists ${prefix}schedules_v3_by_time on ${prefix}schedules_v3 (next_at) where next_at is not null`,
  ],
  pipelines: [
    `create table if not exists ${prefix}pipelines_v3 (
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
    `create index if not exists ${prefix}pipelines_v3_by_status on ${prefix}pipelines_v3 (status, id)`,
    `create index if not exists ${prefix}pipelines_v3_by_removal on ${prefix}pipelines_v3 (remove_at) where remove_at is not null`,
  ],
  pipeline_records: [
    `create table if not exists ${prefix}pipeline_records_v3 (
  pipeline_id integer not null,
  slot integer not null,
  step integer,
  topic text not null,
  body text,
  primary key (pipeline_id, topic, slot)
)`,
  ],
  fan_ins: [
    `create table if not exists ${prefix}fan_ins_v3 (
  pipeline_id integer not null,
  width integer not null,
  arrived integer not null default 0,
  topic text not null,
  job text not null,
  primary key (pipeline_id, topic)
)`,
  ],
  failure_notices: [
    `create table if not exists ${prefix}failure_notices_v3 (
  id integer primary key autoincrement,
  job_id integer not null,
  created_at integer not null,
  queue text not null,
  name text not null,
  owner text,
  token integer,
  takes integer not null
)`,
    `create index if not exists ${prefix}failure_notices_v3_by_name on ${prefix}failure_notices_v3 (name)`,
    `create index if not exists ${prefix}failure_notices_v3_by_job on ${prefix}failure_notices_v3 (job_id)`,
    `create index if not exists ${prefix}failure_notices_v3_by_time on ${prefix}failure_notices_v3 (created_at)`,
    `create index if not exists ${prefix}failure_notices_v3_by_owner on ${prefix}failure_notices_v3 (owner) where owner is not null`,
  ],
  progress_notes: [
    `create table if not exists ${prefix}progress_notes_v3 (
  name text not null,
  job_id integer not null,
  token integer not null,
  progress text not null,
  primary key (name)
)`,
  ],
  inbox: [
    `create table if not exists ${prefix}inbox (
  name text not null check (typeof(name) = 'text' and length(cast(name as blob)) between 1 and 255),
  payload text,
  options text,
  id integer primary key autoincrement
)`,
    `create index if not exists ${prefix}inbox_by_name on ${prefix}inbox (name, id)`,
  ],
  job_lines: [
    `create table if not exists ${prefix}job_lines_v3 (
  name text not null,
  queue text not null,
  route text not null,
  party text,
  priority integer not null,
  run_at integer not null,
  job_id integer not null,
  weight integer,
  details text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}job_lines_v3_by_party on ${prefix}job_lines_v3 (party, priority, run_at, job_id)`,
    `create index if not exists ${prefix}job_lines_v3_by_weight on ${prefix}job_lines_v3 (queue, weight)`,
  ],
  turns: [
    `create table if not exists ${prefix}turns_v3 (
  name text not null,
  place text not null,
  priority integer not null,
  turn integer not null,
  credit integer not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}turns_v3_by_place on ${prefix}turns_v3 (place, priority, turn)`,
  ],
  turn_routes: [
    `create table if not exists ${prefix}turn_routes_v3 (
  name text not null,
  route text not null,
  place text not null,
  priority integer not null,
  turn integer not null,
  primary key (name, route)
)`,
    `create index if not exists ${prefix}turn_routes_v3_by_route on ${prefix}turn_routes_v3 (place, route, priority, turn)`,
  ],
  stakes: [
    `create table if not exists ${prefix}stakes_v3 (
  name text not null,
  place text not null,
  line text not null,
  reserves integer not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}stakes_v3_by_place on ${prefix}stakes_v3 (place)`,
  ],
  job_keys: [
    `create table if not exists ${prefix}job_keys_v3 (
  id integer not null,
  name text not null,
  primary key (id, name)
)`,
    `create index if not exists ${prefix}job_keys_v3_by_key on ${prefix}job_keys_v3 (name, id)`,
  ],
  counters: [
    `create table if not exists ${prefix}counters_v3 (
  name text not null,
  amount integer not null,
  primary key (name)
)`,
  ],
  unscoped_keys: [
    `create table if not exists ${prefix}unscoped_keys_v3 (
  name text not null,
  job_id integer,
  token integer,
  expires_at integer,
  primary key (name)
)`,
    `create index if not exists ${prefix}unscoped_keys_v3_by_time on ${prefix}unscoped_keys_v3 (expires_at)`,
  ],
  idempotency_keys: [
    `create table if not exists ${prefix}idempotency_keys_v3 (
  name text not null,
  job_id integer,
  token integer,
  expires_at integer,
  primary key (name)
)`,
    `create index if not exists ${prefix}idempotency_keys_v3_by_time on ${prefix}idempotency_keys_v3 (expires_at)`,
  ],
  steps: [
    `create table if not exists ${prefix}steps_v3 (
  name text not null,
  slot integer not null,
  started_at integer not null,
  finished_at integer,
  details text not null,
  body text not null,
  primary key (name, slot)
)`,
  ],
  waits: [
    `create table if not exists ${prefix}waits_v3 (
  name text not null,
  journal text not null,
  awaits text not null,
  job_id integer not null,
  child_id integer,
  since integer not null,
  run integer not null,
  answered integer not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}waits_v3_by_event on ${prefix}waits_v3 (awaits, answered, since)`,
    `create index if not exists ${prefix}waits_v3_by_journal on ${prefix}waits_v3 (journal, answered)`,
  ],
  events: [
    `create table if not exists ${prefix}events_v3 (
  name text not null,
  emitted_at integer,
  expires_at integer,
  remove_at integer,
  earlier_expires_at integer,
  awaited_as text,
  failure text,
  payload text,
  primary key (name)
)`,
    `create index if not exists ${prefix}events_v3_by_key on ${prefix}events_v3 (awaited_as, expires_at) where awaited_as is not null`,
    `create index if not exists ${prefix}events_v3_by_removal on ${prefix}events_v3 (remove_at)`,
  ],
  job_logs: [
    `create table if not exists ${prefix}job_logs_v3 (
  id integer not null,
  written_at integer,
  check_at integer,
  body text,
  primary key (id)
)`,
    `create index if not exists ${prefix}job_logs_v3_by_time on ${prefix}job_logs_v3 (check_at)`,
  ],
  records: [
    `create table if not exists ${prefix}records_v3 (
  name text not null,
  topic text not null,
  happened_at integer not null,
  remove_at integer not null,
  body text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}records_v3_by_topic on ${prefix}records_v3 (topic, happened_at)`,
    `create index if not exists ${prefix}records_v3_by_removal on ${prefix}records_v3 (remove_at)`,
  ],
});
