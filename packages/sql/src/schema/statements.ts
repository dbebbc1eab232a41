// The statements that make a store, or upgrade one. `migrate` runs them, and `migrationSql` prints them.
import { storeFormat, windowPrefix } from "@strandwork/core/internal";
import type { Dialect } from "../dialect/dialect.js";
import { raw, type Sql, sql } from "../statements/sql.js";
import { entries } from "./format.js";
import { asideName, forebears, type OldTable, tablesOfFormat } from "./old-formats.js";
import { type TableName, tableNames } from "./tables.js";

/** `row` has the SQL for each column, and begins with the key. */
function ensureRow({ table }: Dialect, name: TableName, row: Record<string, string | number>): string {
  const [{ text }, [key, value] = []] = [table(name), Object.entries(row)[0]];
  return `insert into ${text} (${Object.keys(row).join(", ")}) select ${Object.values(row).join(", ")} from (select 1) one
where not exists (select 1 from ${text} where ${key} = ${value})`;
}

/** It leaves alone an inbox that exists, since even a statement that changes nothing would wait for its writers. */
export const creation = ({ schema }: Dialect, from: number) => [
  ...tableNames.flatMap((name) => (name === "inbox" && from === 2 ? [] : schema.tables[name])),
  ...schema.functions,
];

/** From this entry on, an older process refuses to start. */
export const opening = (dialect: Dialect) => ensureRow(dialect, "migrations", { id: entries.upgrading });

export const settingAside = ({ schema }: Dialect, tables: OldTable[]) =>
  tables.length ? schema.rename(tables.map((table) => [table.name, asideName(table)])) : [];

export const takingOver = ({ schema }: Dialect, from: number) => schema.takeOver(forebears(from));

/** It passes over rows that are there already, as they are if a user's tool has stopped before it dropped the old table. */
export function copying(dialect: Dialect, from: number, table: OldTable, where: Sql = raw("1 = 1")): Sql {
  const into = table.into as TableName;
  const target = dialect.table(into).text;
  const kept = table.columns?.split(/,\s+/).map((name) => [name, `t.${name}`]) ?? [];
  const cells: Record<string, string> = { ...Object.fromEntries(kept), ...table.computed?.(dialect, from) };
  const columns = Object.keys(cells);
  const insert = `insert into ${target} (${columns.join(", ")})
select ${Object.values(cells).join(", ")} from ${dialect.qualified(asideName(table))} t`;
  const only = raw(table.only ? ` and ${table.only(dialect)}` : "");
  return sql`${raw(insert)}
where ${where}${only} ${raw(dialect.schema.unlessStored(`${target}.${columns[0]}`))}`;
}

export const retiring = (dialect: Dialect, table: OldTable) => [
  ...(table.counter ? dialect.schema.carryCounter(asideName(table), table.counter) : []),
  `drop table ${dialect.qualified(asideName(table))}`,
];

function leavingFormat2({ table }: Dialect): string[] {
  const [routes, lines, limits] = [table("turn_routes").text, table("job_lines").text, table("limits").text];
  const pauses = `from ${table("marks").text} m where m.kind = 'pause'`;
  return [
    `insert into ${routes} (name, route, place, priority, turn, credit)
select distinct t.name, l.route, t.place, t.priority, t.turn, t.credit from ${table("turns").text} t join ${lines} l on l.party = t.name
where t.place > '${windowPrefix}' and t.place < '${windowPrefix}~'
  and not exists (select 1 from ${routes} r where r.name = t.name and r.route = l.route)`,
    // Admission then looks at each line again, and brings what it keeps of it up to date.
    `insert into ${table("nudges").text} (kind, name) select 'concurrency', name from ${lines}`,
    // A pause was only a mark.
    `insert into ${limits} (name, kind) select distinct m.name, 'key' ${pauses}
  and not exists (select 1 from ${limits} l where l.name = m.name and l.kind = 'key')`,
    `update ${limits} as l set paused_until = (select max(m.expires_at) ${pauses} and m.name = l.name) where l.kind = 'key'`,
  ];
}

/** The last entry makes the store usable. */
export const finishing = (dialect: Dialect) => [
  ensureRow(dialect, "migrations", { id: entries.current }),
  `delete from ${dialect.table("state").text} where name = 'upgrade'`,
];

/** Once the tables are made, and any old rows are moved. Those have yet to be rewritten. */
export const closing = (dialect: Dialect, from: number) => [
  ensureRow(dialect, "state", { name: "'admission'" }),
  ensureRow(dialect, "state", { name: "'inbox'" }),
  ensureRow(dialect, "state", { name: "'store'", amount: dialect.schema.random }),
  ...(from === 2 ? leavingFormat2(dialect) : []),
  from === 0 ? (finishing(dialect)[0] as string) : ensureRow(dialect, "state", { name: "'upgrade'", amount: from }),
];

/** Only after `closing`, for until then this ledger is what says that the rows are those of format 2. */
export const droppingAdditions = ({ qualified }: Dialect) => `drop table ${qualified("additions")}`;

/** Not a statement of its own, since some drivers refuse one that is empty. */
const whatIsLeft = `
-- The upgrade is not finished. Now run "strandwork migrate", or call client.migrate(), to rewrite the moved rows.
-- That needs no right to create or change tables.
`;

/** Plain SQL has no way to raise an error that every database knows, so this repeats an entry of the ledger. */
const failingUnderWorkers = ({ table, qualified, now }: Dialect) =>
  `-- This fails with a duplicate key while an older worker is running.
insert into ${table("migrations").text} (id) select ${entries.old} from ${qualified("workers")} where expires_at > ${now.text}`;

export function migrationSql(dialect: Dialect, from: number): string[] {
  if (from >= storeFormat) return [];
  if (from === 0) return [...dialect.schema.setUp, ...creation(dialect, from), ...closing(dialect, from)];
  const tables = tablesOfFormat(from);
  const statements = [
    failingUnderWorkers(dialect),
    opening(dialect),
    ...settingAside(dialect, tables),
    ...creation(dialect, from),
    ...takingOver(dialect, from),
    ...tables.flatMap((table) => [
      ...(table.into ? [copying(dialect, from, table).text] : []),
      ...retiring(dialect, table),
    ]),
    ...closing(dialect, from),
    ...(from === 2 ? [droppingAdditions(dialect)] : []),
  ];
  return statements.with(-1, statements.at(-1) + whatIsLeft);
}
