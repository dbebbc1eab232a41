// Released, and so never edited: a change to the tables is a new migration.
//
// Keys are binary, because even utf8mb4_bin ignores trailing spaces. A route is a name of 255 bytes with a prefix.

export const format1 = (prefix: string) => [
  `create table if not exists \`${prefix}migrations\` (
  id int not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}jobs\` (
  id bigint not null auto_increment,
  created_at bigint not null,
  run_at bigint not null,
  place bigint,
  token bigint,
  started_at bigint,
  expires_at bigint,
  wake_at bigint,
  pipeline_id bigint,
  priority int not null default 0,
  attempts int not null default 0,
  crashes int not null default 0,
  step int,
  stage tinyint not null,
  behind tinyint not null default 0,
  careful tinyint not null default 0,
  cancelling tinyint not null default 0,
  queue varbinary(300) not null,
  name varbinary(300) not null,
  tag varbinary(300) not null,
  route varbinary(300),
  owner varbinary(300),
  strand varbinary(300),
  singleton varbinary(300),
  concurrency_key varbinary(300),
  settings longblob,
  errors longblob,
  progress longblob,
  payload longblob not null,
  primary key (id),
  key by_stage (stage, queue, priority, run_at, id),
  key by_time (wake_at),
  key by_strand (strand, behind, place),
  key by_singleton (singleton),
  key by_key (concurrency_key, stage, priority, run_at, id),
  key by_pipeline (pipeline_id, id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}finished_jobs\` (
  id bigint not null,
  finished_at bigint not null,
  remove_at bigint,
  superseded_by bigint,
  created_at bigint not null,
  run_at bigint not null,
  place bigint,
  token bigint,
  started_at bigint,
  expires_at bigint,
  wake_at bigint,
  pipeline_id bigint,
  priority int not null default 0,
  attempts int not null default 0,
  crashes int not null default 0,
  step int,
  stage tinyint not null,
  behind tinyint not null default 0,
  careful tinyint not null default 0,
  cancelling tinyint not null default 0,
  queue varbinary(300) not null,
  name varbinary(300) not null,
  tag varbinary(300) not null,
  route varbinary(300),
  owner varbinary(300),
  strand varbinary(300),
  singleton varbinary(300),
  concurrency_key varbinary(300),
  settings longblob,
  errors longblob,
  progress longblob,
  payload longblob not null,
  result longblob,
  primary key (id),
  key by_stage (stage, id),
  key by_removal (remove_at),
  key by_pipeline (pipeline_id, stage, id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}nudges\` (
  id bigint not null auto_increment,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}marks\` (
  id bigint not null auto_increment,
  expires_at bigint not null,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id),
  key by_key (name, kind, expires_at),
  key by_time (expires_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}singletons\` (
  name varbinary(300) not null,
  job_id bigint not null default 0,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}guards\` (
  name varbinary(300) not null,
  inserted bigint not null default 0,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}admission\` (
  id int not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}paused_queues\` (
  name varbinary(300) not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}limits\` (
  name varbinary(300) not null,
  max_running int not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}workers\` (
  name varbinary(300) not null,
  details longblob,
  started_at bigint not null,
  seen_at bigint not null,
  expires_at bigint not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}activity\` (
  id bigint not null,
  completed bigint not null default 0,
  failed bigint not null default 0,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}locks\` (
  name varbinary(300) not null,
  owner varbinary(300),
  token bigint not null default 0,
  acquired_at bigint not null default 0,
  expires_at bigint not null default 0,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}tickets\` (
  id bigint not null auto_increment,
  name varbinary(300),
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}schedules\` (
  name varbinary(300) not null,
  spec longblob,
  next_at bigint,
  last_at bigint,
  last_job_id bigint,
  revision varbinary(300),
  primary key (name),
  key by_time (next_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}pipelines\` (
  id bigint not null auto_increment,
  created_at bigint not null,
  started_at bigint,
  finished_at bigint,
  remove_at bigint,
  run int not null,
  name varbinary(300) not null,
  status varbinary(300) not null,
  reason longblob,
  earlier_runs longblob not null,
  plan longblob not null,
  input longblob not null,
  output longblob,
  primary key (id),
  key by_status (status, id),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}pipeline_records\` (
  pipeline_id bigint not null,
  slot bigint not null,
  step int,
  topic varbinary(300) not null,
  body longblob,
  primary key (pipeline_id, topic, slot)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}fan_ins\` (
  pipeline_id bigint not null,
  width bigint not null,
  arrived bigint not null default 0,
  topic varbinary(300) not null,
  job longblob not null,
  primary key (pipeline_id, topic)
) engine = InnoDB row_format = dynamic`,
  `insert into \`${prefix}admission\` (id) select 1 from (select 1) one where not exists (select 1 from \`${prefix}admission\` where id = 1)`,
  `insert into \`${prefix}migrations\` (id) select 1 from (select 1) one where not exists (select 1 from \`${prefix}migrations\` where id = 1)`,
];
