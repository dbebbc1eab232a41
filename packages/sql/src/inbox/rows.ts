// Other programs write the inbox, so a text may have any size, type or character set.
import { type Flow, type InboxLimits, type InboxRow, type InboxSizes, inboxExcerpt } from "@strandwork/core/internal";
import type { Session } from "../statements/session.js";
import { nothing, raw, sql } from "../statements/sql.js";

const sizeColumns = raw("octet_length(t.payload) as payload_bytes, octet_length(t.options) as options_bytes");

export function* inboxSizes(db: Session, ids: string[], lock?: "skip"): Flow<InboxSizes> {
  const rows = yield* db.pick(
    "inbox",
    "id",
    ids,
    sql`${db.id}, ${sizeColumns}`,
    lock ? db.dialect.skipLocked : nothing,
  );
  const size = (value: unknown) => (value === null ? undefined : Number(value));
  return new Map(
    rows.map((row) => [String(row.id), { payload: size(row.payload_bytes), options: size(row.options_bytes) }]),
  );
}

export function* inboxRows(db: Session, ids: string[], limits: InboxLimits): Flow<InboxRow[]> {
  const { asUtf8 } = db.dialect;
  const bounded = (column: keyof InboxLimits) =>
    sql`case when octet_length(t.${raw(column)}) <= ${limits[column]} then ${raw(asUtf8(`t.${column}`))}
      else ${raw(asUtf8(`substr(t.${column}, 1, ${inboxExcerpt})`))} end as ${raw(column)}`;
  const columns = sql`${db.id}, t.name, ${sizeColumns}, ${bounded("payload")}, ${bounded("options")}`;
  const textOf = (text: unknown, bytes: unknown) =>
    bytes === null ? null : { text: String(text), bytes: Number(bytes) };
  return (yield* db.pick("inbox", "id", ids, columns)).map((row) => ({
    id: String(row.id),
    name: row.name as string,
    payload: textOf(row.payload, row.payload_bytes),
    options: textOf(row.options, row.options_bytes),
  }));
}
