import {
  acceptedOf,
  ConflictError,
  type Flow,
  type InboxEntry,
  type InboxLimits,
  type InboxMove,
  type InboxStore,
  isSameInboxRow,
  refusalsOf,
} from "@strandwork/core/backend";
import type { ScriptRunner } from "../executor/script-runner.js";
import type { Session } from "../statements/session.js";
import { nothing, sql } from "../statements/sql.js";
import { applyChanges } from "../verbs/changes.js";
import { createJobs } from "../verbs/create.js";
import { readInbox, readRows, readSizes } from "../verbs/inbox-rows.js";
import { Insertion } from "../verbs/insertion.js";

function* storeJobs(db: Session, entries: InboxEntry[]): Flow<void> {
  const jobs = acceptedOf(entries);
  const results = jobs.length ? yield* createJobs(db, jobs) : [];
  const refusals = refusalsOf(entries, results, yield* db.now());
  if (!refusals.length) return;
  const rows = refusals.map(({ row }) => row);
  const ids = yield* new Insertion(rows, []).run(db);
  yield* applyChanges(
    db,
    refusals.map(({ change }, i) => change(ids[i] as string)),
  );
}

function* move(db: Session, all: InboxEntry[], limits: InboxLimits): Flow<InboxMove> {
  const { skipLocked } = db.dialect;
  // Movers take turns, so that jobs' ids follow rows' ids, and so that a row that is locked is an application's.
  if (!(yield* db.first(sql`select t.id from ${db.t.admission} t where t.id = 2 ${skipLocked}`))) return "busy";
  const ids = all.map(({ row }) => row.id);
  const sizes = yield* readSizes(db, ids, skipLocked);
  const unlocked = ids.filter((id) => !sizes.has(id));
  if ((yield* db.pick("inbox", "id", unlocked, db.id)).length) return "held";

  // Since it was read, a row may have been updated, or the table truncated and its id used again.
  const entries = all.filter(({ row }) => sizes.has(row.id));
  const resized = ({ row }: InboxEntry) =>
    sizes.get(row.id)?.payload !== row.payload?.bytes || sizes.get(row.id)?.options !== row.options?.bytes;
  if (entries.some(resized)) return "busy";
  const present = [...sizes.keys()];
  const rows = new Map((yield* readRows(db, present, limits)).map((row) => [row.id, row]));
  if (!entries.every(({ row }) => isSameInboxRow(row, rows.get(row.id) ?? row))) return "busy";

  if (entries.length) yield* storeJobs(db, entries);
  yield* db.remove("inbox", "id", present);
  return "moved";
}

/** Steps from name to name through the index, so that a vast backlog of one name hides no other. */
function* count(db: Session, limit: number, max: number): Flow<{ name: string; count: number }[]> {
  const from = db.via("inbox", "by_name");
  const counts: { name: string; count: number }[] = [];
  while (counts.length < limit) {
    const last = counts.at(-1);
    const beyond = last ? sql`where t.name > ${last.name}` : nothing;
    const name = (yield* db.first(sql`select t.name from ${from} ${beyond} order by t.name limit 1`))?.name as string;
    // A name that is not UTF-8 comes back changed, and may lead to itself again.
    if (name === undefined || name === last?.name) break;
    const some = sql`select 1 as one from ${from} where t.name = ${name} limit ${max}`;
    counts.push({ name, count: Number((yield* db.first(sql`select count(*) as n from (${some}) s`))?.n) });
  }
  return counts.filter((one) => one.count > 0);
}

export const inboxStore = (runner: ScriptRunner): InboxStore => ({
  add: (rows, tx) =>
    runner.produce(tx, "transaction", (db) =>
      db.insert("inbox", rows, {
        name: (row) => row.name,
        payload: (row) => row.payload ?? null,
        options: (row) => row.options ?? null,
      }),
    ),
  read: (request) => runner.run("lookup", (db) => readInbox(db, request)),
  move: (entries, limits) =>
    runner
      .run("impatient", (db) => move(db, entries, limits))
      .catch((error) => {
        if (error instanceof ConflictError) return "held";
        throw error;
      }),
  count: (limit, max) => runner.run("lookup", (db) => count(db, limit, max)),
});
