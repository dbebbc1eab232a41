// By hand, since its checks and character sets differ from those of the private tables.
export const version2Inbox = (prefix: string) => [
  `create table if not exists \`${prefix}inbox\` (
  name varbinary(300) not null check (octet_length(name) between 1 and 255),
  payload longtext character set utf8mb4 collate utf8mb4_bin,
  options longtext character set utf8mb4 collate utf8mb4_bin,
  id bigint not null auto_increment,
  primary key (id),
  key by_name (name, id)
) engine = InnoDB row_format = dynamic`,
  `insert into \`${prefix}admission\` (id) values (2) on duplicate key update id = id`,
];
