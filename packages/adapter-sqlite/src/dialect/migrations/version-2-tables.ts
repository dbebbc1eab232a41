// Written by `npm run tables` from scripts/tables/version-2.js. Do not edit.
export const version2Tables = (prefix: string) => [
  `create table if not exists ${prefix}additions (
  id integer not null,
  primary key (id)
)`,
  `create table if not exists ${prefix}failure_notices (
  id integer primary key autoincrement,
  job_id integer not null,
  created_at integer not null,
  queue text not null,
  name text not null
)`,
  `create index if not exists ${prefix}failure_notices_by_name on ${prefix}failure_notices (name)`,
  `create index if not exists ${prefix}failure_notices_by_job on ${prefix}failure_notices (job_id)`,
  `create index if not exists ${prefix}failure_notices_by_time on ${prefix}failure_notices (created_at)`,
  `create table if not exists ${prefix}progress_notes (
  name text not null,
  job_id integer not null,
  token integer not null,
  progress text not null,
  primary key (name)
)`,
  `create table if not exists ${prefix}inbox (
  name text not null check (typeof(name) = 'text' and length(cast(name as blob)) between 1 and 255),
  payload text,
  options text,
  id integer primary key autoincrement
)`,
  `create index if not exists ${prefix}inbox_by_name on ${prefix}inbox (name, id)`,
  `create table if not exists ${prefix}job_lines (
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
  `create index if not exists ${prefix}job_lines_by_party on ${prefix}job_lines (party, priority, run_at, job_id)`,
  `create index if not exists ${prefix}job_lines_by_weight on ${prefix}job_lines (queue, weight)`,
  `create table if not exists ${prefix}turns (
  name text not null,
  place text not null,
  priority integer not null,
  turn integer not null,
  credit integer not null,
  primary key (name)
)`,
  `create index if not exists ${prefix}turns_by_place on ${prefix}turns (place, priority, turn)`,
  `create table if not exists ${prefix}stakes (
  name text not null,
  place text not null,
  line text not null,
  reserves integer not null,
  primary key (name)
)`,
  `create index if not exists ${prefix}stakes_by_place on ${prefix}stakes (place)`,
  `create table if not exists ${prefix}job_keys (
  id integer not null,
  name text not null,
  primary key (id, name)
)`,
  `create index if not exists ${prefix}job_keys_by_key on ${prefix}job_keys (name, id)`,
  `create table if not exists ${prefix}counters (
  name text not null,
  amount integer not null,
  primary key (name)
)`,
  `create table if not exists ${prefix}idempotency_keys (
  name text not null,
  job_id integer,
  token integer,
  expires_at integer,
  primary key (name)
)`,
  `create index if not exists ${prefix}idempotency_keys_by_time on ${prefix}idempotency_keys (expires_at)`,
  `create table if not exists ${prefix}steps (
  name text not null,
  slot integer not null,
  started_at integer not null,
  finished_at integer,
  details text not null,
  body text not null,
  primary key (name, slot)
)`,
  `create table if not exists ${prefix}waits (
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
  `create index if not exists ${prefix}waits_by_event on ${prefix}waits (awaits, answered, since)`,
  `create index if not exists ${prefix}waits_by_journal on ${prefix}waits (journal, answered)`,
  `create table if not exists ${prefix}events (
  name text not null,
  emitted_at integer,
  expires_at integer,
  remove_at integer,
  failure text,
  payload text,
  primary key (name)
)`,
  `create index if not exists ${prefix}events_by_removal on ${prefix}events (remove_at)`,
  `create table if not exists ${prefix}job_logs (
  id integer not null,
  written_at integer,
  check_at integer,
  body text,
  primary key (id)
)`,
  `create index if not exists ${prefix}job_logs_by_time on ${prefix}job_logs (check_at)`,
  `create table if not exists ${prefix}records (
  name text not null,
  topic text not null,
  happened_at integer not null,
  remove_at integer not null,
  body text not null,
  primary key (name)
)`,
  `create index if not exists ${prefix}records_by_topic on ${prefix}records (topic, happened_at)`,
  `create index if not exists ${prefix}records_by_removal on ${prefix}records (remove_at)`,
];
