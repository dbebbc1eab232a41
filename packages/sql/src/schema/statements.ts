// The statements that make a store, or upgrade one. `migrate` runs them, and `migrationSql` prints them.
import { storeFormat, windowPrefix } from "@strandwork/core/backend";
import type { Dialect } from "../dialect/dialect.js";
import { entries } from "./format.js";
import { asideName, type OldTable, tablesOfFormat } from "./old-formats.js";
import { type TableName, tableNames } from "./tables.js";

function ensureRow({ table }: Dialect, name: TableName, id: number): string {
  const { text } = table(name);
  return `insert into ${text} (id) select ${id} from (select 1) one where not exists (select 1 from ${text} where id = ${id})`;
}

/** It leaves alone an inbox that exists, since even a statement that changes nothing would wait for its writers. */
export const creation = ({ schema }: Dialect, from: number) => [
  ...tableNames.flatMap((name) => (name === "inbox" && from === 2 ? [] : schema.tables[name])),
  ...schema.functions,
];

/** From this entry on, an older process refuses to start. */
export const opening = (dialect: Dialect) => ensureRow(dialect, "migrations", entries.upgrading);

export const settingAside = ({ schema }: Dialect, tables: OldTable[]) =>
  tables.length ? schema.rename(tables.map((table) => [table.name, asideName(table)])) : [];

export function copying(dialect: Dialect, table: OldTable): string {
  const kept = table.columns.split(/,\s+/).map((name) => [name, `t.${name}`]);
  const cells: Record<string, string> = { ...Object.fromEntries(kept), ...table.computed?.(dialect) };
  return `insert into ${dialect.table(table.into ?? table.name).text} (${Object.keys(cells).join(", ")})
select ${Object.values(cells).join(", ")} from ${dialect.qualified(asideName(table))} t`;
}

export const retiring = (dialect: Dialect, table: OldTable) => [
  ...(table.draws ? dialect.schema.carryCounter(asideName(table), table.name) : []),
  `drop table ${dialect.qualified(asideName(table))}`,
];

const leavingFormat2 = ({ table, qualified }: Dialect) => [
  `insert into ${table("turn_routes").text} (name, route, place, priority, turn)
select distinct t.name, l.route, t.place, t.priority, t.turn from ${table("turns").text} t join ${table("job_lines").text} l on l.party = t.name
where t.place > '${windowPrefix}' and t.place < '${windowPrefix}~'
  and not exists (select 1 from ${table("turn_routes").text} r where r.name = t.name and r.route = l.route)`,
  // Admission then looks at each line again, and brings what it keeps of it up to date.
  `insert into ${table("nudges").text} (kind, name) select 'concurrency', name from ${table("job_lines").text}`,
  // A worker of format 1 left these behind when it ended a job.
  `delete from ${table("job_keys").text} where id not in (select id from ${table("jobs").text})`,
  `drop table if exists ${qualified("additions")}`,
];

function drawingStoreId({ table, schema }: Dialect): string {
  const { text } = table("counters");
  return `insert into ${text} (name, amount) select 'store', ${schema.random} from (select 1) one
where not exists (select 1 from ${text} where name = 'store')`;
}

/** The last entry makes the store usable. */
export const closing = (dialect: Dialect, from: number) => [
  ensureRow(dialect, "admission", 1),
  ensureRow(dialect, "admission", 2),
  drawingStoreId(dialect),
  ...(from === 2 ? leavingFormat2(dialect) : []),
  ensureRow(dialect, "migrations", entries.current),
];

/** Plain SQL has no way to raise an error that every database knows, so this repeats an entry of the ledger. */
const failingUnderWorkers = ({ table, qualified, now }: Dialect) =>
  `-- This fails with a duplicate key while an older worker is running.
insert into ${table("migrations").text} (id) select ${entries.old} from ${qualified("workers")} where expires_at > ${now.text}`;

export function migrationSql(dialect: Dialect, from: number): string[] {
  if (from >= storeFormat) return [];
  if (from === 0) return [...dialect.schema.setUp, ...creation(dialect, from), ...closing(dialect, from)];
  const tables = tablesOfFormat(from);
  return [
    failingUnderWorkers(dialect),
    opening(dialect),
    ...settingAside(dialect, tables),
    ...creation(dialect, from),
    ...dialect.schema.takeOver,
    ...tables.flatMap((table) => [copying(dialect, table), ...retiring(dialect, table)]),
    ...closing(dialect, from),
  ];
}
