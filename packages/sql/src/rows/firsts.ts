import type { Flow, Probe, Row, Selection } from "@strandwork/core/internal";
import { type TableName, tables } from "../schema/tables.js";
import type { Session } from "../statements/session.js";
import { join, nothing, raw, type Sql, sql } from "../statements/sql.js";
import { fieldOf, readerOf, readOf } from "./columns.js";
import { sourceOf } from "./select.js";

/** The columns `now_ms`, and one for each probe. */
export function probeColumns(db: Session, probes: (Probe | null)[]): Sql {
  const columns = probes.map((probe, i) => {
    if (!probe) return raw(`null as found_${i}`);
    const [table, field, selection] = probe;
    const [column] = readerOf(db.dialect, tables[table], [field]).columns as [string];
    return sql`(select ${raw(column)} from ${sourceOf(db, tables[table], { ...selection, limit: 1 })}) as ${raw(`found_${i}`)}`;
  });
  return join([sql`${db.dialect.now} as now_ms`, ...columns]);
}

export const probed = (probes: (Probe | null)[], row: Row) => ({
  now: Number(row.now_ms),
  values: probes.map((probe, i) => {
    const table = probe && tables[probe[0]];
    return table && readOf(table, probe[1])({ [fieldOf(table, probe[1]).column]: row[`found_${i}`] });
  }),
});

export function* firsts(db: Session, probes: (Probe | null)[], also = nothing) {
  const row = (yield* db.first(sql`select ${probeColumns(db, probes)} ${also}`)) as Row;
  return { ...probed(probes, row), row };
}

export function* count(db: Session, table: TableName, selection: Selection): Flow<number> {
  const rows = sql`select 1 as one from ${sourceOf(db, tables[table], selection)}`;
  return Number((yield* db.first(sql`select count(*) as n from (${rows}) counted`))?.n);
}
