// Written by `npm run tables` from packages/core/src/backend/tables.ts. Do not edit.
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
  created_at bigint not null default 0,
  run_at bigint not null default 0,
  order_at bigint not null default 0,
  salt bigint not null default 0,
  token bigint,
  started_at bigint,
  expires_at bigint,
  wake_at bigint,
  strand_position bigint,
  pipeline_id bigint,
  priority int not null default 0,
  attempts int not null default 0,
  crashes int not null default 0,
  interruptions int not null default 0,
  hasty_snoozes int not null default 0,
  pipeline_step int,
  stage tinyint not null default 0,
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
  line varbinary(300),
  settings longblob,
  history longblob,
  progress longblob,
  payload longblob not null,
  version int,
  perform_limit int,
  parent_id bigint,
  tenant varbinary(300),
  shape varbinary(800),
  waits_for_shape tinyint,
  journal varbinary(300),
  suspended_on varbinary(300),
  unwinding tinyint,
  needs_policy tinyint,
  primary key (id),
  key by_stage (stage, queue, priority, order_at, id),
  key by_time (wake_at),
  key by_strand (strand, behind, strand_position),
  key by_singleton (singleton),
  key by_line (line, stage, priority, order_at, id),
  key by_pipeline (pipeline_id, id)
) engine = InnoDB row_format = dynamic`,
  ],
  finished_jobs: [
    `create table if not exists \`${prefix}finished_jobs_v3\` (
  finished_at bigint not null default 0,
  remove_at bigint,
  superseded_by bigint,
  id bigint not null,
  created_at bigint not null default 0,
  run_at bigint not null default 0,
  order_at bigint not null default 0,
  salt bigint not null default 0,
  token bigint,
  started_at bigint,
  expires_at bigint,
  wake_at bigint,
  strand_position bigint,
  pipeline_id bigint,
  priority int not null default 0,
  attempts int not null default 0,
  crashes int not null default 0,
  interruptions int not null default 0,
  hasty_snoozes int not null default 0,
  pipeline_step int,
  stage tinyint not null default 0,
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
  line varbinary(300),
  settings longblob,
  history longblob,
  progress longblob,
  payload longblob not null,
  result longblob,
  version int,
  perform_limit int,
  parent_id bigint,
  tenant varbinary(300),
  shape varbinary(800),
  waits_for_shape tinyint,
  journal varbinary(300),
  suspended_on varbinary(300),
  unwinding tinyint,
  needs_policy tinyint,
  primary key (id),
  key by_stage (stage, id),
  key by_removal (remove_at),
  key by_pipeline (pipeline_id, stage, id)
) engine = InnoDB row_format = dynamic`,
  ],
  job_keys: [
    `create table if not exists \`${prefix}job_keys_v3\` (
  id bigint not null,
  finished tinyint not null default 0,
  name varbinary(300) not null,
  primary key (id, name),
  key by_key (name, finished, id)
) engine = InnoDB row_format = dynamic`,
  ],
  job_logs: [
    `create table if not exists \`${prefix}job_logs_v3\` (
  id bigint not null,
  written_at bigint not null default 0,
  check_at bigint not null default 0,
  token bigint,
  body longblob,
  progress longblob,
  primary key (id),
  key by_time (check_at)
) engine = InnoDB row_format = dynamic`,
  ],
  failure_notices: [
    `create table if not exists \`${prefix}failure_notices_v3\` (
  id bigint not null auto_increment,
  job_id bigint not null,
  created_at bigint not null default 0,
  token bigint,
  takes int not null default 0,
  queue varbinary(300) not null,
  name varbinary(300) not null,
  owner varbinary(300),
  primary key (id),
  key by_name (name),
  key by_job (job_id),
  key by_time (created_at),
  key by_owner (owner)
) engine = InnoDB row_format = dynamic`,
  ],
  enqueue_keys: [
    `create table if not exists \`${prefix}enqueue_keys_v3\` (
  inserted bigint not null default 0,
  job_id bigint,
  token bigint,
  expires_at bigint,
  name varbinary(800) not null,
  kind varbinary(300) not null,
  primary key (name, kind),
  key by_time (expires_at)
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
  nudges: [
    `create table if not exists \`${prefix}nudges_v3\` (
  id bigint not null auto_increment,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  deferred_nudges: [
    `create table if not exists \`${prefix}deferred_nudges_v3\` (
  id bigint not null auto_increment,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id)
) engine = InnoDB row_format = dynamic`,
  ],
  marks: [
    `create table if not exists \`${prefix}marks_v3\` (
  id bigint not null auto_increment,
  expires_at bigint not null default 0,
  kind varbinary(300) not null,
  name varbinary(300) not null,
  primary key (id),
  key by_key (name, kind, expires_at),
  key by_time (expires_at)
) engine = InnoDB row_format = dynamic`,
  ],
  limits: [
    `create table if not exists \`${prefix}limits_v3\` (
  paused_until bigint,
  max_running int,
  name varbinary(300) not null,
  kind varbinary(300) not null,
  tenant varbinary(300),
  primary key (name, kind),
  key by_kind (kind, paused_until)
) engine = InnoDB row_format = dynamic`,
  ],
  state: [
    `create table if not exists \`${prefix}state_v3\` (
  amount bigint not null default 0,
  name varbinary(300) not null,
  digest varbinary(300),
  body longblob,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  job_lines: [
    `create table if not exists \`${prefix}job_lines_v3\` (
  order_at bigint not null default 0,
  job_id bigint not null,
  weight bigint,
  priority int not null default 0,
  name varbinary(300) not null,
  queue varbinary(300) not null,
  route varbinary(300) not null,
  party varbinary(300),
  details longblob not null,
  primary key (name),
  key by_party (party, priority, order_at, job_id),
  key by_weight (queue, weight)
) engine = InnoDB row_format = dynamic`,
  ],
  turns: [
    `create table if not exists \`${prefix}turns_v3\` (
  turn bigint not null default 0,
  credit bigint not null default 0,
  priority int not null default 0,
  name varbinary(300) not null,
  place varbinary(300) not null,
  primary key (name),
  key by_place (place, priority, turn)
) engine = InnoDB row_format = dynamic`,
  ],
  turn_routes: [
    `create table if not exists \`${prefix}turn_routes_v3\` (
  turn bigint not null default 0,
  credit bigint not null default 0,
  priority int not null default 0,
  name varbinary(300) not null,
  route varbinary(300) not null,
  place varbinary(300) not null,
  primary key (name, route),
  key by_route (place, route, priority, turn)
) engine = InnoDB row_format = dynamic`,
  ],
  stakes: [
    `create table if not exists \`${prefix}stakes_v3\` (
  reserves tinyint not null default 0,
  name varbinary(300) not null,
  place varbinary(300) not null,
  line varbinary(300) not null,
  primary key (name),
  key by_place (place)
) engine = InnoDB row_format = dynamic`,
  ],
  steps: [
    `create table if not exists \`${prefix}steps_v3\` (
  started_at bigint not null default 0,
  finished_at bigint,
  slot int not null,
  name varbinary(300) not null,
  details longblob not null,
  body longblob not null,
  primary key (name, slot)
) engine = InnoDB row_format = dynamic`,
  ],
  waits: [
    `create table if not exists \`${prefix}waits_v3\` (
  job_id bigint not null,
  child_id bigint,
  since bigint not null default 0,
  run int not null default 0,
  answered tinyint not null default 0,
  name varbinary(300) not null,
  journal varbinary(300) not null,
  awaits varbinary(300) not null,
  primary key (name),
  key by_event (awaits, answered, since),
  key by_journal (journal, answered, run)
) engine = InnoDB row_format = dynamic`,
  ],
  events: [
    `create table if not exists \`${prefix}events_v3\` (
  emitted_at bigint not null default 0,
  expires_at bigint not null default 0,
  remove_at bigint not null default 0,
  earlier_expires_at bigint,
  name varbinary(300) not null,
  awaited_as varbinary(300),
  failure longblob,
  payload longblob,
  primary key (name),
  key by_key (awaited_as, expires_at),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
  ],
  pipelines: [
    `create table if not exists \`${prefix}pipelines_v3\` (
  id bigint not null auto_increment,
  created_at bigint not null default 0,
  started_at bigint,
  finished_at bigint,
  remove_at bigint,
  run int not null default 0,
  name varbinary(300) not null,
  status varbinary(300) not null,
  halt_code varbinary(300),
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
  pipeline_step int,
  topic varbinary(300) not null,
  body longblob,
  primary key (pipeline_id, topic, slot)
) engine = InnoDB row_format = dynamic`,
  ],
  fan_ins: [
    `create table if not exists \`${prefix}fan_ins_v3\` (
  pipeline_id bigint not null,
  width bigint not null default 0,
  arrived bigint not null default 0,
  topic varbinary(300) not null,
  job longblob not null,
  primary key (pipeline_id, topic)
) engine = InnoDB row_format = dynamic`,
  ],
  schedules: [
    `create table if not exists \`${prefix}schedules_v3\` (
  next_at bigint,
  last_at bigint,
  last_job_id bigint,
  unserved int not null default 0,
  name varbinary(300) not null,
  revision varbinary(300) not null,
  spec longblob not null,
  primary key (name),
  key by_time (next_at)
) engine = InnoDB row_format = dynamic`,
  ],
  workers: [
    `create table if not exists \`${prefix}workers_v3\` (
  started_at bigint not null default 0,
  seen_at bigint not null default 0,
  expires_at bigint not null default 0,
  silent_since bigint,
  name varbinary(300) not null,
  details longblob not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  locks: [
    `create table if not exists \`${prefix}locks_v3\` (
  token bigint not null default 0,
  acquired_at bigint not null default 0,
  expires_at bigint not null default 0,
  name varbinary(300) not null,
  owner varbinary(300) not null,
  primary key (name)
) engine = InnoDB row_format = dynamic`,
  ],
  history: [
    `create table if not exists \`${prefix}history_v3\` (
  happened_at bigint not null default 0,
  remove_at bigint not null default 0,
  name varbinary(300) not null,
  topic varbinary(300) not null,
  body longblob not null,
  primary key (name),
  key by_topic (topic, happened_at),
  key by_removal (remove_at)
) engine = InnoDB row_format = dynamic`,
  ],
  activity: [
    `create table if not exists \`${prefix}activity_v3\` (
  minute_at bigint not null,
  completed bigint not null default 0,
  failed bigint not null default 0,
  primary key (minute_at)
) engine = InnoDB row_format = dynamic`,
  ],
});
