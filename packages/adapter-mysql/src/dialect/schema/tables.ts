// Written by `npm run tables` from scripts/tables/format-3.js. Do not edit.
// biome-ignore format: generated
export const tables = (prefix: string) => ({
  migrations: [
    `create table if not exists \`${prefix}migrations\` (
  id int not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  jobs: [
    `create table if not exists \`${prefix}jobs_v3\` (
  id bigint not null auto_increment,
  created_at bigint not null,
  run_at bigint not null,
  salt bigint not null default 0,
  token bigint,
  started_at bigint,
  expires_at bigint,
  wake_at bigint,
  place bigint,
  pipeline_id bigint,
  priority int not null default 0,
  attempts int not null default 0,
  crashes int not null default 0,
  interruptions int not null default 0,
  hasty_snoozes int not null default 0,
  step int,
  stage tinyint not null,
  behind tinyint not null default 0,
  careful tinyint not null default 0,
  cancelling tinyint not null default 0,
  retried tinyint not null default 0,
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
  ],
  finished_jobs: [
    `create table if not exists \`${prefix}finished_jobs_v3\` (
  id bigint not null,
  finished_at bigint not null,
  remove_at bigint,
  superseded_by bigint,
  created_at bigint not null,
  run_at bigint not null,
  salt bigint not null default 0,
  token bigint,
  started_at bigint,
  expires_at bigint,
  wake_at bigint,
  place bigint,
  pipeline_id bigint,
  priority int not null default 0,
  attempts int not null default 0,
  crashes int not null default 0,
  interruptions int not null default 0,
  hasty_snoozes int not null default 0,
  step int,
  stage tinyint not null,
  behind tinyint not null default 0,
  careful tinyint not null default 0,
  cancelling tinyint not null default 0,
  retried tinyint not null default 0,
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
  ],
  nudges: [
    `create table if not exists \`${prefix}nudges_v3\` (
  id bigint not null auto_increment,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  marks: [
    `create table if not exists \`${prefix}marks_v3\` (
  id bigint not null auto_increment,
  expires_at bigint not null,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  tenant varbinary(300),
  primary key (id),
  key by_key (name, kind, expires_at),
  key by_time (expires_at)
) engine = InnoDB row_format = dynamic`,
  ],
  singletons: [
    `create table if not exists \`${prefix}singletons_v3\` (
  name varbinary(800) not null,
  job_id bigint not null default 0,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  guards: [
    `create table if not exists \`${prefix}guards_v3\` (
  name varbinary(300) not null,
  inserted bigint not null default 0,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  admission: [
    `create table if not exists \`${prefix}admission_v3\` (
  id int not null,
  roster_digest varbinary(300),
  roster longblob,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  paused_queues: [
    `create table if not exists \`${prefix}paused_queues_v3\` (
  name varbinary(300) not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  limits: [
    `create table if not exists \`${prefix}limits_v3\` (
  name varbinary(300) not null,
  max_running int not null,
  tenant varbinary(300),
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  workers: [
    `create table if not exists \`${prefix}workers_v3\` (
  name varbinary(300) not null,
  details longblob,
  started_at bigint not null,
  seen_at bigint not null,
  expires_at bigint not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  activity: [
    `create table if not exists \`${prefix}activity_v3\` (
  id bigint not null,
  completed bigint not null default 0,
  failed bigint not null default 0,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  locks: [
    `create table if not exists \`${prefix}locks_v3\` (
  name varbinary(300) not null,
  owner varbinary(300),
  token bigint not null default 0,
  acquired_at bigint not null default 0,
  expires_at bigint not null default 0,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  tickets: [
    `create table if not exists \`${prefix}tickets_v3\` (
  id bigint not null auto_increment,
  name varbinary(300),
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  schedules: [
    `create table if not exists \`${prefix}schedules_v3\` (
  name varbinary(300) not null,
  spec longblob,
  next_at bigint,
  last_at bigint,
  last_job_id bigint,
  unserved int,
  revision varbinary(300),
  primary key (name),
  key by_time (next_at)
) engine = InnoDB row_format = dynamic`,
  ],
  pipelines: [
    `create table if not exists \`${prefix}pipelines_v3\` (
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
  ],
  pipeline_records: [
    `create table if not exists \`${prefix}pipeline_records_v3\` (
  pipeline_id bigint not null,
  slot bigint not null,
  step int,
  topic varbinary(300) not null,
  body longblob,
  primary key (pipeline_id, topic, slot)
) engine = InnoDB row_format = dynamic`,
  ],
  fan_ins: [
    `create table if not exists \`${prefix}fan_ins_v3\` (
  pipeline_id bigint not null,
  width bigint not null,
  arrived bigint not null default 0,
  topic varbinary(300) not null,
  job longblob not null,
  primary key (pipeline_id, topic)
) engine = InnoDB row_format = dynamic`,
  ],
  failure_notices: [
    `create table if not exists \`${prefix}failure_notices_v3\` (
  id bigint not null auto_increment,
  job_id bigint not null,
  created_at bigint not null,
  queue varbinary(300) not null,
  name varbinary(300) not null,
  owner varbinary(300),
  token bigint,
  takes int not null,
  primary key (id),
  key by_name (name),
  key by_job (job_id),
  key by_time (created_at),
  key by_owner (owner)
) engine = InnoDB row_format = dynamic`,
  ],
  progress_notes: [
    `create table if not exists \`${prefix}progress_notes_v3\` (
  name varbinary(300) not null,
  job_id bigint not null,
  token bigint not null,
  progress longblob not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  inbox: [
    `create table if not exists \`${prefix}inbox\` (
  name varbinary(255) not null,
  payload longtext character set utf8mb4 collate utf8mb4_bin,
  options longtext character set utf8mb4 collate utf8mb4_bin,
  id bigint not null auto_increment,
  primary key (id),
  key by_name (name, id)
) engine = InnoDB row_format = dynamic`,
  ],
  job_lines: [
    `create table if not exists \`${prefix}job_lines_v3\` (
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
  ],
  turns: [
    `create table if not exists \`${prefix}turns_v3\` (
  name varbinary(300) not null,
  place varbinary(300) not null,
  priority int not null,
  turn bigint not null,
  credit bigint not null,
  primary key (name),
  key by_place (place, priority, turn)
) engine = InnoDB row_format = dynamic`,
  ],
  turn_routes: [
    `create table if not exists \`${prefix}turn_routes_v3\` (
  name varbinary(300) not null,
  route varbinary(300) not null,
  place varbinary(300) not null,
  priority int not null,
  turn bigint not null,
  primary key (name, route),
  key by_route (place, route, priority, turn)
) engine = InnoDB row_format = dynamic`,
  ],
  stakes: [
    `create table if not exists \`${prefix}stakes_v3\` (
  name varbinary(300) not null,
  place varbinary(300) not null,
  line varbinary(300) not null,
  reserves int not null,
  primary key (name),
  key by_place (place)
) engine = InnoDB row_format = dynamic`,
  ],
  job_keys: [
    `create table if not exists \`${prefix}job_keys_v3\` (
  id bigint not null,
  name varbinary(300) not null,
  primary key (id, name),
  key by_key (name, id)
) engine = InnoDB row_format = dynamic`,
  ],
  counters: [
    `create table if not exists \`${prefix}counters_v3\` (
  name varbinary(300) not null,
  amount bigint not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  unscoped_keys: [
    `create table if not exists \`${prefix}unscoped_keys_v3\` (
  name varbinary(300) not null,
  job_id bigint,
  token bigint,
  expires_at bigint,
  primary key (name),
  key by_time (expires_at)
) engine = InnoDB row_format = dynamic`,
  ],
  idempotency_keys: [
    `create table if not exists \`${prefix}idempotency_keys_v3\` (
  name varbinary(800) not null,
  job_id bigint,
  token bigint,
  expires_at bigint,
  primary key (name),
  key by_time (expires_at)
) engine = InnoDB row_format = dynamic`,
  ],
  steps: [
    `create table if not exists \`${prefix}steps_v3\` (
  name varbinary(300) not null,
  slot int not null,
  started_at bigint not null,
  finished_at bigint,
  details longblob not null,
  body longblob not null,
  primary key (name, slot)
) engine = InnoDB row_format = dynamic`,
  ],
  waits: [
    `create table if not exists \`${prefix}waits_v3\` (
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
  ],
  events: [
    `create table if not exists \`${prefix}events_v3\` (
  name varbinary(300) not null,
  emitted_at bigint,
  expires_at bigint,
  remove_at bigint,
  earlier_expires_at bigint,
  awaited_as varbinary(300),
  failure longblob,
  payload longblob,
  primary key (name),
  key by_key (awaited_as, expires_at),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
  ],
  job_logs: [
    `create table if not exists \`${prefix}job_logs_v3\` (
  id bigint not null,
  written_at bigint,
  check_at bigint,
  body longblob,
  primary key (id),
  key by_time (check_at)
) engine = InnoDB row_format = dynamic`,
  ],
  records: [
    `create table if not exists \`${prefix}records_v3\` (
  name varbinary(300) not null,
  topic varbinary(300) not null,
  happened_at bigint not null,
  remove_at bigint not null,
  body longblob not null,
  primary key (name),
  key by_topic (topic, happened_at),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
  ],
});
