// Written by `npm run tables` from packages/core/src/backend/tables.ts. Do not edit.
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
  created_at integer not null default 0,
  run_at integer not null default 0,
  order_at integer not null default 0,
  salt integer not null default 0,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  strand_position integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  interruptions integer not null default 0,
  hasty_snoozes integer not null default 0,
  pipeline_step integer,
  stage integer not null default 0,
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
  line text,
  settings text,
  history text,
  progress text,
  payload text not null,
  version integer,
  perform_limit integer,
  parent_id integer,
  tenant text,
  shape text,
  waits_for_shape integer,
  journal text,
  suspended_on text,
  unwinding integer,
  needs_policy integer
)`,
    `create index if not exists ${prefix}jobs_v3_by_stage on ${prefix}jobs_v3 (stage, queue, priority, order_at, id)`,
    `create index if not exists ${prefix}jobs_v3_by_time on ${prefix}jobs_v3 (wake_at) where wake_at is not null`,
    `create index if not exists ${prefix}jobs_v3_by_strand on ${prefix}jobs_v3 (strand, behind, coalesce(strand_position, id)) where strand is not null`,
    `create index if not exists ${prefix}jobs_v3_by_singleton on ${prefix}jobs_v3 (singleton) where singleton is not null`,
    `create index if not exists ${prefix}jobs_v3_by_line on ${prefix}jobs_v3 (line, stage, priority, order_at, id) where line is not null`,
    `create index if not exists ${prefix}jobs_v3_by_pipeline on ${prefix}jobs_v3 (pipeline_id, id) where pipeline_id is not null`,
  ],
  finished_jobs: [
    `create table if not exists ${prefix}finished_jobs_v3 (
  finished_at integer not null default 0,
  remove_at integer,
  superseded_by integer,
  id integer not null,
  created_at integer not null default 0,
  run_at integer not null default 0,
  order_at integer not null default 0,
  salt integer not null default 0,
  token integer,
  started_at integer,
  expires_at integer,
  wake_at integer,
  strand_position integer,
  pipeline_id integer,
  priority integer not null default 0,
  attempts integer not null default 0,
  crashes integer not null default 0,
  interruptions integer not null default 0,
  hasty_snoozes integer not null default 0,
  pipeline_step integer,
  stage integer not null default 0,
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
  line text,
  settings text,
  history text,
  progress text,
  payload text not null,
  result text,
  version integer,
  perform_limit integer,
  parent_id integer,
  tenant text,
  shape text,
  waits_for_shape integer,
  journal text,
  suspended_on text,
  unwinding integer,
  needs_policy integer,
  primary key (id)
)`,
    `create index if not exists ${prefix}finished_jobs_v3_by_stage on ${prefix}finished_jobs_v3 (stage, id)`,
    `create index if not exists ${prefix}finished_jobs_v3_by_removal on ${prefix}finished_jobs_v3 (remove_at) where remove_at is not null`,
    `create index if not exists ${prefix}finished_jobs_v3_by_pipeline on ${prefix}finished_jobs_v3 (pipeline_id, stage, id) where pipeline_id is not null`,
  ],
  job_keys: [
    `create table if not exists ${prefix}job_keys_v3 (
  id integer not null,
  finished integer not null default 0,
  name text not null,
  primary key (id, name)
)`,
    `create index if not exists ${prefix}job_keys_v3_by_key on ${prefix}job_keys_v3 (name, finished, id)`,
  ],
  job_logs: [
    `create table if not exists ${prefix}job_logs_v3 (
  id integer not null,
  written_at integer not null default 0,
  check_at integer not null default 0,
  token integer,
  body text,
  progress text,
  primary key (id)
)`,
    `create index if not exists ${prefix}job_logs_v3_by_time on ${prefix}job_logs_v3 (check_at)`,
  ],
  failure_notices: [
    `create table if not exists ${prefix}failure_notices_v3 (
  id integer primary key autoincrement,
  job_id integer not null,
  created_at integer not null default 0,
  token integer,
  takes integer not null default 0,
  queue text not null,
  name text not null,
  owner text
)`,
    `create index if not exists ${prefix}failure_notices_v3_by_name on ${prefix}failure_notices_v3 (name)`,
    `create index if not exists ${prefix}failure_notices_v3_by_job on ${prefix}failure_notices_v3 (job_id)`,
    `create index if not exists ${prefix}failure_notices_v3_by_time on ${prefix}failure_notices_v3 (created_at)`,
    `create index if not exists ${prefix}failure_notices_v3_by_owner on ${prefix}failure_notices_v3 (owner) where owner is not null`,
  ],
  enqueue_keys: [
    `create table if not exists ${prefix}enqueue_keys_v3 (
  inserted integer not null default 0,
  job_id integer,
  token integer,
  expires_at integer,
  name text not null,
  kind text not null,
  primary key (name, kind)
)`,
    `create index if not exists ${prefix}enqueue_keys_v3_by_time on ${prefix}enqueue_keys_v3 (expires_at) where expires_at is not null`,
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
  nudges: [
    `create table if not exists ${prefix}nudges_v3 (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
)`,
  ],
  deferred_nudges: [
    `create table if not exists ${prefix}deferred_nudges_v3 (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
)`,
  ],
  marks: [
    `create table if not exists ${prefix}marks_v3 (
  id integer primary key autoincrement,
  expires_at integer not null default 0,
  kind text not null,
  name text not null
)`,
    `create index if not exists ${prefix}marks_v3_by_key on ${prefix}marks_v3 (name, kind, expires_at)`,
    `create index if not exists ${prefix}marks_v3_by_time on ${prefix}marks_v3 (expires_at)`,
  ],
  limits: [
    `create table if not exists ${prefix}limits_v3 (
  paused_until integer,
  max_running integer,
  name text not null,
  kind text not null,
  tenant text,
  primary key (name, kind)
)`,
    `create index if not exists ${prefix}limits_v3_by_kind on ${prefix}limits_v3 (kind, paused_until)`,
  ],
  state: [
    `create table if not exists ${prefix}state_v3 (
  amount integer not null default 0,
  name text not null,
  digest text,
  body text,
  primary key (name)
)`,
  ],
  job_lines: [
    `create table if not exists ${prefix}job_lines_v3 (
  order_at integer not null default 0,
  job_id integer not null,
  weight integer,
  priority integer not null default 0,
  name text not null,
  queue text not null,
  route text not null,
  party text,
  details text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}job_lines_v3_by_party on ${prefix}job_lines_v3 (party, priority, order_at, job_id) where party is not null`,
    `create index if not exists ${prefix}job_lines_v3_by_weight on ${prefix}job_lines_v3 (queue, weight)`,
  ],
  turns: [
    `create table if not exists ${prefix}turns_v3 (
  turn integer not null default 0,
  credit integer not null default 0,
  priority integer not null default 0,
  name text not null,
  place text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}turns_v3_by_place on ${prefix}turns_v3 (place, priority, turn)`,
  ],
  turn_routes: [
    `create table if not exists ${prefix}turn_routes_v3 (
  turn integer not null default 0,
  credit integer not null default 0,
  priority integer not null default 0,
  name text not null,
  route text not null,
  place text not null,
  primary key (name, route)
)`,
    `create index if not exists ${prefix}turn_routes_v3_by_route on ${prefix}turn_routes_v3 (place, route, priority, turn)`,
  ],
  stakes: [
    `create table if not exists ${prefix}stakes_v3 (
  reserves integer not null default 0,
  name text not null,
  place text not null,
  line text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}stakes_v3_by_place on ${prefix}stakes_v3 (place)`,
  ],
  steps: [
    `create table if not exists ${prefix}steps_v3 (
  started_at integer not null default 0,
  finished_at integer,
  slot integer not null,
  name text not null,
  details text not null,
  body text not null,
  primary key (name, slot)
)`,
  ],
  waits: [
    `create table if not exists ${prefix}waits_v3 (
  job_id integer not null,
  child_id integer,
  since integer not null default 0,
  run integer not null default 0,
  answered integer not null default 0,
  name text not null,
  journal text not null,
  awaits text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}waits_v3_by_event on ${prefix}waits_v3 (awaits, answered, since)`,
    `create index if not exists ${prefix}waits_v3_by_journal on ${prefix}waits_v3 (journal, answered, run)`,
  ],
  events: [
    `create table if not exists ${prefix}events_v3 (
  emitted_at integer not null default 0,
  expires_at integer not null default 0,
  remove_at integer not null default 0,
  earlier_expires_at integer,
  name text not null,
  awaited_as text,
  failure text,
  payload text,
  primary key (name)
)`,
    `create index if not exists ${prefix}events_v3_by_key on ${prefix}events_v3 (awaited_as, expires_at) where awaited_as is not null`,
    `create index if not exists ${prefix}events_v3_by_removal on ${prefix}events_v3 (remove_at)`,
  ],
  pipelines: [
    `create table if not exists ${prefix}pipelines_v3 (
  id integer primary key autoincrement,
  created_at integer not null default 0,
  started_at integer,
  finished_at integer,
  remove_at integer,
  run integer not null default 0,
  name text not null,
  status text not null,
  halt_code text,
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
  pipeline_step integer,
  topic text not null,
  body text,
  primary key (pipeline_id, topic, slot)
)`,
  ],
  fan_ins: [
    `create table if not exists ${prefix}fan_ins_v3 (
  pipeline_id integer not null,
  width integer not null default 0,
  arrived integer not null default 0,
  topic text not null,
  job text not null,
  primary key (pipeline_id, topic)
)`,
  ],
  schedules: [
    `create table if not exists ${prefix}schedules_v3 (
  next_at integer,
  last_at integer,
  last_job_id integer,
  unserved integer not null default 0,
  name text not null,
  revision text not null,
  spec text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}schedules_v3_by_time on ${prefix}schedules_v3 (next_at) where next_at is not null`,
  ],
  workers: [
    `create table if not exists ${prefix}workers_v3 (
  started_at integer not null default 0,
  seen_at integer not null default 0,
  expires_at integer not null default 0,
  silent_since integer,
  name text not null,
  details text not null,
  primary key (name)
)`,
  ],
  locks: [
    `create table if not exists ${prefix}locks_v3 (
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  name text not null,
  owner text not null,
  primary key (name)
)`,
  ],
  history: [
    `create table if not exists ${prefix}history_v3 (
  happened_at integer not null default 0,
  remove_at integer not null default 0,
  name text not null,
  topic text not null,
  body text not null,
  primary key (name)
)`,
    `create index if not exists ${prefix}history_v3_by_topic on ${prefix}history_v3 (topic, happened_at)`,
    `create index if not exists ${prefix}history_v3_by_removal on ${prefix}history_v3 (remove_at)`,
  ],
  activity: [
    `create table if not exists ${prefix}activity_v3 (
  minute_at integer not null,
  completed integer not null default 0,
  failed integer not null default 0,
  primary key (minute_at)
)`,
  ],
});
