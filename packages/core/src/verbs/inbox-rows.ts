import type { InboxLimits, InboxRequest, InboxRow } from "../backend/inbox.js";
import { inboxExcerpt } from "../policy/inbox.js";
import { compareIds } from "../policy/stages.js";
import type { Flow } from "../support/flow.js";
import { type Db, idsOf } from "./db.js";
import { withinBytes } from "./jobs/payloads.js";
import type { InboxSizes } from "./shortcuts.js";

export function* inboxSizes(db: Db, ids: string[], lock?: "skip"): Flow<InboxSizes> {
  if (db.shortcuts.inboxSizes) return yield* db.shortcuts.inboxSizes(ids, lock);
  const rows = yield* db.sized("inbox", { where: { id: ids }, lock }, 0);
  return new Map(
    rows.map(({ id, payload, bytes, options }) => [
      id,
      {
        payload: payload === null && !bytes ? undefined : bytes,
        options: options === null ? undefined : Buffer.byteLength(options),
      },
    ]),
  );
}

function bounded(text: string | null, limit: number) {
  const bytes = Buffer.byteLength(text ?? "");
  return text === null ? null : { text: bytes > limit ? text.slice(0, inboxExcerpt) : text, bytes };
}

export function* inboxRows(db: Db, ids: string[], limits: InboxLimits): Flow<InboxRow[]> {
  if (db.shortcuts.inboxRows) return yield* db.shortcuts.inboxRows(ids, limits);
  const rows: InboxRow[] = [];
  // One at a time, since each is read whole.
  for (const id of ids) {
    for (const { name, payload, options } of yield* db.sized("inbox", { where: { id } }))
      rows.push({ id, name, payload: bounded(payload, limits.payload), options: bounded(options, limits.options) });
  }
  return rows;
}

/** In id order. Each name has at least its first `limit`, and perhaps more. */
function* firstOfEach(db: Db, name: string[], except: string[], limit: number) {
  const passed = new Set(except);
  const rows = yield* db.find("inbox", {
    index: "by_name",
    where: { name },
    per: "name",
    limit: limit + passed.size,
    fields: ["id", "name"],
  });
  return rows.filter(({ id }) => !passed.has(id)).sort((a, b) => compareIds(a.id, b.id));
}

/** The ids of the names' rows, as far as the first name that may have more than the `share` that was read. */
function merged(rows: { id: string; name: string }[], share: number): string[] {
  const counts = new Map<string, number>();
  const last = rows.findIndex(({ name }) => counts.set(name, (counts.get(name) ?? 0) + 1).get(name) === share);
  return idsOf(last < 0 ? rows : rows.slice(0, last + 1));
}

/** `undefined` if the rows changed under it. */
function* firstIds(db: Db, { names, except, limit }: InboxRequest): Flow<string[] | undefined> {
  if (names.length === 1) return merged(yield* firstOfEach(db, names, except, limit), limit);
  const present = [...new Set((yield* firstOfEach(db, names, except, 1)).map(({ name }) => name))];
  if (!present.length) return [];
  const share = Math.min(limit, Math.ceil((4 * limit) / present.length));
  // Names may be read by separate statements, so one look can see a row and miss an earlier one that committed with it.
  // A second look misses nothing that was committed before a row that the first saw.
  const seen = new Set(idsOf(yield* firstOfEach(db, present, except, share)));
  const ids = merged(yield* firstOfEach(db, names, except, share), share).slice(0, limit);
  const unseen = ids.findIndex((id) => !seen.has(id));
  if (unseen === 0) return undefined;
  return unseen < 0 ? ids : ids.slice(0, unseen);
}

export function* readInbox(db: Db, request: InboxRequest): Flow<InboxRow[]> {
  const { limits, maxBytes } = request;
  const cost = (bytes: number | undefined, limit: number) => ((bytes ?? 0) > limit ? 4 * inboxExcerpt : (bytes ?? 0));
  // It goes round again only if another worker has just moved the rows, or a producer has committed earlier ones.
  for (;;) {
    const ids = yield* firstIds(db, request);
    if (!ids) continue;
    if (!ids.length) return [];
    const sizes = yield* inboxSizes(db, ids);
    const sizeOf = (id: string) =>
      cost(sizes.get(id)?.payload, limits.payload) + cost(sizes.get(id)?.options, limits.options);
    const [some = []] = withinBytes(ids, sizeOf, maxBytes);
    const rows = (yield* inboxRows(db, some, limits)).filter((row) => request.names.includes(row.name));
    if (rows.length) return rows.sort((a, b) => compareIds(a.id, b.id));
  }
}
