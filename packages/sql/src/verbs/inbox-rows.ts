import {
  compareIds,
  type Flow,
  type InboxLimits,
  type InboxRequest,
  type InboxRow,
  inboxExcerpt,
} from "@strandwork/core/backend";
import type { Row } from "../statements/queries.js";
import type { Session } from "../statements/session.js";
import { nothing, raw, type Sql, sql } from "../statements/sql.js";
import { withinBytes } from "./payloads.js";

type Sizes = Partial<InboxLimits>;

const sizeColumns = raw("octet_length(t.payload) as payload_bytes, octet_length(t.options) as options_bytes");

/** An expression that is null unless one of the names has a row. The order keeps PostgreSQL to the index. */
export const inboxProbe = (db: Session, names: string[]): Sql =>
  sql`(select 1 from ${db.via("inbox", "by_name")} where ${db.dialect.among("t.name", "key", names)} order by t.name limit 1)`;

export function* readSizes(db: Session, ids: string[], lock = nothing): Flow<Map<string, Sizes>> {
  const rows = yield* db.pick("inbox", "id", ids, sql`${db.id}, ${sizeColumns}`, lock);
  const size = (value: unknown) => (value === null ? undefined : Number(value));
  return new Map(
    rows.map((row) => [String(row.id), { payload: size(row.payload_bytes), options: size(row.options_bytes) }]),
  );
}

/** In id order. */
export function* readRows(db: Session, ids: string[], limits: InboxLimits): Flow<InboxRow[]> {
  const { asUtf8 } = db.dialect;
  const bounded = (column: keyof InboxLimits) =>
    sql`case when octet_length(t.${raw(column)}) <= ${limits[column]} then ${raw(asUtf8(`t.${column}`))}
      else ${raw(asUtf8(`substr(t.${column}, 1, ${inboxExcerpt})`))} end as ${raw(column)}`;
  const columns = sql`${db.id}, t.name, ${sizeColumns}, ${bounded("payload")}, ${bounded("options")}`;
  const textOf = (text: unknown, bytes: unknown) =>
    bytes === null ? null : { text: String(text), bytes: Number(bytes) };
  return (yield* db.pick("inbox", "id", ids, columns))
    .map((row) => ({
      id: String(row.id),
      name: row.name as string,
      payload: textOf(row.payload, row.payload_bytes),
      options: textOf(row.options, row.options_bytes),
    }))
    .sort((a, b) => compareIds(a.id, b.id));
}

/** Given `t.name = …`, PostgreSQL may walk the primary key instead, through all the rows of other names. */
function firstOfEach(db: Session, names: string[], except: string[], limit: number): Flow<Row[]> {
  const others = except.length ? sql`and not (${db.dialect.among("t.id", "id", except)})` : nothing;
  return db.dialect.forEach(
    db,
    names,
    (name) => sql`select ${db.id}, t.name from ${db.via("inbox", "by_name")}
      where t.name between ${name} and ${name} ${others} order by t.name, t.id limit ${limit}`,
  );
}

/** Merges the names' rows by id, as far as the first name that may have more than the `share` that was read. */
function merged(rows: Row[], share: number): string[] {
  const ids: string[] = [];
  const counts = new Map<unknown, number>();
  for (const { id, name } of rows.sort((a, b) => compareIds(String(a.id), String(b.id)))) {
    ids.push(String(id));
    if (counts.set(name, (counts.get(name) ?? 0) + 1).get(name) === share) break;
  }
  return ids;
}

/** `undefined` if the rows changed under it. */
function* firstIds(db: Session, { names, except, limit }: InboxRequest): Flow<string[] | undefined> {
  if (names.length === 1) return merged(yield* firstOfEach(db, names, except, limit), limit);
  const present = (yield* firstOfEach(db, names, except, 1)).map((row) => row.name as string);
  if (!present.length) return [];
  const share = Math.min(limit, Math.ceil((4 * limit) / present.length));
  // Names may be read by separate statements, so one look can see a row and miss an earlier one that committed with it.
  // A second look misses nothing that was committed before a row that the first saw.
  const seen = new Set((yield* firstOfEach(db, present, except, share)).map((row) => String(row.id)));
  const ids = merged(yield* firstOfEach(db, names, except, share), share).slice(0, limit);
  const unseen = ids.findIndex((id) => !seen.has(id));
  if (unseen === 0) return undefined;
  return unseen < 0 ? ids : ids.slice(0, unseen);
}

export function* readInbox(db: Session, request: InboxRequest): Flow<InboxRow[]> {
  const { limits, maxBytes } = request;
  const cost = (bytes: number | undefined, limit: number) => ((bytes ?? 0) > limit ? 4 * inboxExcerpt : (bytes ?? 0));
  // It goes round again only if another worker has just moved the rows, or a producer has committed earlier ones.
  for (;;) {
    const ids = yield* firstIds(db, request);
    if (!ids) continue;
    if (!ids.length) return [];
    const sizes = yield* readSizes(db, ids);
    const sizeOf = (id: string) =>
      cost(sizes.get(id)?.payload, limits.payload) + cost(sizes.get(id)?.options, limits.options);
    const [some = []] = withinBytes(ids, sizeOf, maxBytes);
    const rows = (yield* readRows(db, some, limits)).filter((row) => request.names.includes(row.name));
    if (rows.length) return rows;
  }
}
