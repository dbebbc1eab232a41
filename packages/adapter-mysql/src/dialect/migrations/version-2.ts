import { version2Inbox } from "./version-2-inbox.js";
import { version2Tables } from "./version-2-tables.js";

export const version2 = (prefix: string) => [
  ...version2Tables(prefix),
  ...version2Inbox(prefix),
  `insert into \`${prefix}additions\` (id) select 2 from (select 1) one where not exists (select 1 from \`${prefix}additions\` where id = 2)`,
];
