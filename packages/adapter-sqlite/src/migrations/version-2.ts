export const version2 = (prefix: string) => [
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
  `create table if not exists ${prefix}progress_notes (
  id integer not null,
  token integer not null,
  progress text not null,
  primary key (id)
)`,
  `insert into ${prefix}additions (id) select 2 from (select 1) one where not exists (select 1 from ${prefix}additions where id = 2)`,
];
