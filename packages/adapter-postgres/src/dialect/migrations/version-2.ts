import { version2Functions } from "./version-2-functions.js";
import { version2Inbox } from "./version-2-inbox.js";
import { version2Tables } from "./version-2-tables.js";

export const version2 = (schema: string) => [
  ...version2Tables(schema),
  ...version2Inbox(schema),
  ...version2Functions(schema),
  `insert into ${schema}.additions (id) select 2 from (select 1) one where not exists (select 1 from ${schema}.additions where id = 2)`,
];
