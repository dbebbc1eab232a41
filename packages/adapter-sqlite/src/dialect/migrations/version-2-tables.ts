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
];
