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
];
