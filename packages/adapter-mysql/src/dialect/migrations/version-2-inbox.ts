// What the inbox needs beside its table.
export const version2Inbox = (prefix: string) => [
  `insert into \`${prefix}admission\` (id) values (2) on duplicate key update id = id`,
];
