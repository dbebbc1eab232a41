// By hand, since its checks and character sets differ from those of the private tables.
export const version2Inbox = (prefix: string) => [
  `create table if not exists ${prefix}inbox (
  name text not null check (typeof(name) = 'text' and length(cast(name as blob)) between 1 and 255),
  payload text,
  options text,
  id integer primary key autoincrement
)`,
  `create index if not exists ${prefix}inbox_by_name on ${prefix}inbox (name, id)`,
  `insert or ignore into ${prefix}admission (id) values (2)`,
];
