create table if not exists strandwork_migrations (
  id integer not null,
  primary key (id)
);

create table if not exists strandwork_jobs (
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
);

create index if not exists strandwork_jobs_by_stage on strandwork_jobs (stage, queue, priority, run_at, id);

create index if not exists strandwork_jobs_by_time on strandwork_jobs (wake_at) where wake_at is not null;

create index if not exists strandwork_jobs_by_strand on strandwork_jobs (strand, behind, coalesce(place, id)) where strand is not null;

create index if not exists strandwork_jobs_by_singleton on strandwork_jobs (singleton) where singleton is not null;

create index if not exists strandwork_jobs_by_key on strandwork_jobs (concurrency_key, stage, priority, run_at, id) where concurrency_key is not null;

create index if not exists strandwork_jobs_by_pipeline on strandwork_jobs (pipeline_id, id) where pipeline_id is not null;

create table if not exists strandwork_finished_jobs (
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
);

create index if not exists strandwork_finished_jobs_by_stage on strandwork_finished_jobs (stage, id);

create index if not exists strandwork_finished_jobs_by_removal on strandwork_finished_jobs (remove_at) where remove_at is not null;

create index if not exists strandwork_finished_jobs_by_pipeline on strandwork_finished_jobs (pipeline_id, stage, id) where pipeline_id is not null;

create table if not exists strandwork_nudges (
  id integer primary key autoincrement,
  kind text not null,
  name text not null
);

create table if not exists strandwork_marks (
  id integer primary key autoincrement,
  expires_at integer not null,
  kind text not null,
  name text not null
);

create index if not exists strandwork_marks_by_key on strandwork_marks (name, kind, expires_at);

create index if not exists strandwork_marks_by_time on strandwork_marks (expires_at);

create table if not exists strandwork_singletons (
  name text not null,
  job_id integer not null default 0,
  primary key (name)
);

create table if not exists strandwork_guards (
  name text not null,
  inserted integer not null default 0,
  primary key (name)
);

create table if not exists strandwork_admission (
  id integer not null,
  primary key (id)
);

create table if not exists strandwork_paused_queues (
  name text not null,
  primary key (name)
);

create table if not exists strandwork_limits (
  name text not null,
  max_running integer not null,
  primary key (name)
);

create table if not exists strandwork_workers (
  name text not null,
  details text,
  started_at integer not null,
  seen_at integer not null,
  expires_at integer not null,
  primary key (name)
);

create table if not exists strandwork_activity (
  id integer not null,
  completed integer not null default 0,
  failed integer not null default 0,
  primary key (id)
);

create table if not exists strandwork_locks (
  name text not null,
  owner text,
  token integer not null default 0,
  acquired_at integer not null default 0,
  expires_at integer not null default 0,
  primary key (name)
);

create table if not exists strandwork_tickets (
  id integer primary key autoincrement,
  name text
);

create table if not exists strandwork_schedules (
  name text not null,
  spec text,
  next_at integer,
  last_at integer,
  last_job_id integer,
  revision text,
  primary key (name)
);

create index if not exists strandwork_schedules_by_time on strandwork_schedules (next_at) where next_at is not null;

create table if not exists strandwork_pipelines (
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
);

create index if not exists strandwork_pipelines_by_status on strandwork_pipelines (status, id);

create index if not exists strandwork_pipelines_by_removal on strandwork_pipelines (remove_at) where remove_at is not null;

create table if not exists strandwork_pipeline_records (
  pipeline_id integer not null,
  slot integer not null,
  step integer,
  topic text not null,
  body text,
  primary key (pipeline_id, topic, slot)
);

create table if not exists strandwork_fan_ins (
  pipeline_id integer not null,
  width integer not null,
  arrived integer not null default 0,
  topic text not null,
  job text not null,
  primary key (pipeline_id, topic)
);

insert into strandwork_admission (id) select 1 from (select 1) one where not exists (select 1 from strandwork_admission where id = 1);

insert into strandwork_migrations (id) select 1 from (select 1) one where not exists (select 1 from strandwork_migrations where id = 1);
