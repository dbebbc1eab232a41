import type { InboxEntry, InboxLimits, InboxMove, InboxStore } from "../backend/inbox.js";
import { ConflictError } from "../errors.js";
import { acceptedOf, isSameInboxRow, refusalsOf } from "../policy/inbox.js";
import type { Flow } from "../support/flow.js";
import type { Db } from "./db.js";
import { inboxRows, inboxSizes, readInbox } from "./inbox-rows.js";
import { applyChanges } from "./jobs/changes.js";
import { createJobs } from "./jobs/create.js";
import { insertJobs } from "./jobs/insert.js";
import { tryLockState } from "./state.js";
import type { Transactions } from "./transactions.js";

function* storeJobs(db: Db, entries: InboxEntry[]): Flow<void> {
  const refusals = refusalsOf(entries, yield* createJobs(db, acceptedOf(entries)), yield* db.now());
  if (!refusals.length) return;
  const ids = yield* insertJobs(
    db,
    refusals.map(({ row }) => row),
  );
  const changes = refusals.map(({ change }, i) => change(ids[i] as string));
  yield* applyChanges(db, changes);
}

function* move(db: Db, all: InboxEntry[], limits: InboxLimits): Flow<InboxMove> {
  // Movers take turns, so that jobs' ids follow rows' ids, and so that a row that is locked is an application's.
  if (!(yield* tryLockState(db, "inbox"))) return "busy";
  const ids = all.map(({ row }) => row.id);
  const sizes = yield* inboxSizes(db, ids, "skip");
  if ((yield* db.values("inbox", "id", { where: { id: ids.filter((id) => !sizes.has(id)) } })).length) return "held";

  // Since it was read, a row may have been updated, or the table truncated and its id used again.
  const entries = all.filter(({ row }) => sizes.has(row.id));
  const resized = ({ row }: InboxEntry) =>
    sizes.get(row.id)?.payload !== row.payload?.bytes || sizes.get(row.id)?.options !== row.options?.bytes;
  if (entries.some(resized)) return "busy";
  const present = [...sizes.keys()];
  const rows = new Map((yield* inboxRows(db, present, limits)).map((row) => [row.id, row]));
  if (!entries.every(({ row }) => isSameInboxRow(row, rows.get(row.id) ?? row))) return "busy";

  if (entries.length) yield* storeJobs(db, entries);
  yield* db.delete("inbox", { id: present });
  return "moved";
}

/** Steps from name to name through the index, so that a vast backlog of one name hides no other. */
function* count(db: Db, limit: number, max: number): Flow<{ name: string; count: number }[]> {
  const counts: { name: string; count: number }[] = [];
  while (counts.length < limit) {
    const last = counts.at(-1)?.name;
    const [name] = yield* db.values("inbox", "name", { index: "by_name", where: { name: { gt: last } }, limit: 1 });
    // A name that is not UTF-8 comes back changed, and may lead to itself again.
    if (name === undefined || name === last) break;
    const rows = { index: "by_name", where: { name }, limit: max };
    counts.push({
      name,
      count: db.shortcuts.count
        ? yield* db.shortcuts.count("inbox", rows)
        : (yield* db.values("inbox", "id", rows)).length,
    });
  }
  return counts.filter((one) => one.count > 0);
}

export const inboxStore = (run: Transactions): InboxStore => ({
  add: (rows, tx) =>
    run.produce(tx, false, function* (db) {
      yield* db.insert(
        "inbox",
        rows.map(({ name, payload = null, options = null }) => ({ name, payload, options })),
      );
      db.hint("inbox");
    }),
  read: (request) => run.read("lookup", (db) => readInbox(db, request)),
  move: (entries, limits) =>
    run
      .write("impatient", (db) => move(db, entries, limits))
      .catch((error) => {
        if (error instanceof ConflictError) return "held";
        throw error;
      }),
  count: (limit, max) => run.read("lookup", (db) => count(db, limit, max)),
});
