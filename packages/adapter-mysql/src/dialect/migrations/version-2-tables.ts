// Written by `npm run tables` from scripts/tables/version-2.js. Do not edit.
export const version2Tables = (prefix: string) => [
  `create table if not exists \`${prefix}additions\` (
  id int not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}failure_notices\` (
  id bigint not null auto_increment,
  job_id bigint not null,
  created_at bigint not null,
  queue varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id),
  key by_name (name),
  key by_job (job_id),
  key by_time (created_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}progress_notes\` (
  name varbinary(300) not null,
  job_id bigint not null,
  token bigint not null,
  progress longblob not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}inbox\` (
  name varbinary(300) not null check (octet_length(name) between 1 and 255),
  payload longtext character set utf8mb4 collate utf8mb4_bin,
  options longtext character set utf8mb4 collate utf8mb4_bin,
  id bigint not null auto_increment,
  primary key (id),
  key by_name (name, id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}job_lines\` (
  name varbinary(300) not null,
  queue varbinary(300) not null,
  route varbinary(300) not null,
  party varbinary(300),
  priority int not null,
  run_at bigint not null,
  job_id bigint not null,
  weight bigint,
  details longblob not null,
  primary key (name),
  key by_party (party, priority, run_at, job_id),
  key by_weight (queue, weight)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}turns\` (
  name varbinary(300) not null,
  place varbinary(300) not null,
  priority int not null,
  turn bigint not null,
  credit bigint not null,
  primary key (name),
  key by_place (place, priority, turn)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}stakes\` (
  name varbinary(300) not null,
  place varbinary(300) not null,
  line varbinary(300) not null,
  reserves int not null,
  primary key (name),
  key by_place (place)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}job_keys\` (
  id bigint not null,
  name varbinary(300) not null,
  primary key (id, name),
  key by_key (name, id)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}counters\` (
  name varbinary(300) not null,
  amount bigint not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}idempotency_keys\` (
  name varbinary(300) not null,
  job_id bigint,
  token bigint,
  expires_at bigint,
  primary key (name),
  key by_time (expires_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}steps\` (
  name varbinary(300) not null,
  slot int not null,
  started_at bigint not null,
  finished_at bigint,
  details longblob not null,
  body longblob not null,
  primary key (name, slot)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}waits\` (
  name varbinary(300) not null,
  journal varbinary(300) not null,
  awaits varbinary(300) not null,
  job_id bigint not null,
  child_id bigint,
  since bigint not null,
  run int not null,
  answered int not null,
  primary key (name),
  key by_event (awaits, answered, since),
  key by_journal (journal, answered)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}events\` (
  name varbinary(300) not null,
  emitted_at bigint,
  expires_at bigint,
  remove_at bigint,
  failure longblob,
  payload longblob,
  primary key (name),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}job_logs\` (
  id bigint not null,
  written_at bigint,
  check_at bigint,
  body longblob,
  primary key (id),
  key by_time (check_at)
) engine = InnoDB row_format = dynamic`,
  `create table if not exists \`${prefix}records\` (
  name varbinary(300) not null,
  topic varbinary(300) not null,
  happened_at bigint not null,
  remove_at bigint not null,
  body longblob not null,
  primary key (name),
  key by_topic (topic, happened_at),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
];
